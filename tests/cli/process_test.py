"""What tac_main does to its process, and with the failures of the program's own hooks."""

import json
import os
import signal
import subprocess
import time
import unittest

from options_test import FOR_EVER
from programs import BUILD, ProgramTest


class Hooks(ProgramTest):
    program = BUILD / "tests/cli/host"

    def test_signal_handlers_are_put_back(self):
        self.run_program()
        self.run_program("--help")
        self.run_program("--nonsense", code=2)

    def test_a_summary_can_fail_the_run(self):
        self.assert_refused(["--fails-in-summary"], "host: at 1 s: no telemetry", code=1)

    def test_a_callback_can_fail_the_run(self):
        self.assert_refused(["--fails-in-callback"], "chime 1 is too loud", code=1)

    def test_the_bench_cannot_step(self):
        self.assert_refused(["--runs-in-bench"], "cannot run from a build hook")
        self.assert_refused(["--processes-in-bench"], "from a build hook, which may schedule")


class Process(ProgramTest):
    def test_a_hang_up_completes_the_files(self):
        process = self.start(*FOR_EVER, "--real-time", "--trace", "t.json", "--save", "c")
        self.assertIn("started", process.stderr.readline())
        process.send_signal(signal.SIGHUP)
        process.communicate(timeout=60)
        self.assertEqual(process.returncode, 128 + signal.SIGHUP)
        self.assertTrue(json.loads((self.folder / "t.json").read_text()))
        self.run_program("--restore", "c", "--list")

    def test_an_ignored_signal_stays_ignored(self):
        def ignore():
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

        process = self.start(*FOR_EVER, "--real-time", preexec_fn=ignore)
        self.assertIn("started", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGHUP)
        self.assertRaises(subprocess.TimeoutExpired, process.wait, 0.2)
        process.terminate()
        process.communicate(timeout=60)
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)

    def test_standard_input_may_be_closed(self):
        self.assertEqual(self.run_program(preexec_fn=lambda: os.close(0)), self.run_program())

    def test_no_file_takes_the_place_of_a_closed_stream(self):
        self.run_program("--log", "info", "--trace", "whole.csv")
        arguments = ("--log", "info", "--trace", "t.csv")
        self.run_program(*arguments, code=1, preexec_fn=lambda: os.closerange(0, 3))
        self.assertEqual(*((self.folder / name).read_text() for name in ("t.csv", "whole.csv")))


class Bridges(ProgramTest):
    program = BUILD / "tests/cli/talker"

    def start(self, *arguments, **options):
        return super().start(*arguments, stdin=subprocess.DEVNULL, **options)

    def test_a_late_reader_gets_every_line_and_then_the_summary(self):
        process = self.start()
        time.sleep(0.3)
        output, errors = process.communicate(timeout=60)
        self.assertEqual((process.returncode, errors), (0, ""))
        self.assertTrue(output.split() == [f"{i:099}" for i in range(30000)] + ["over"])

    def test_what_found_no_peer_is_reported(self):
        _, errors = self.run_program("--listens", "--until", "5ms")
        self.assertRegex(errors, r"^talker: the bridge to 127.0.0.1:\d+ dropped 500 of 500 bytes")

    def test_a_late_reader_gets_all_that_came_before_a_failure(self):
        process = self.start("--set", "talker.last_line=5000")
        time.sleep(1.5)
        output, errors = process.communicate(timeout=60)
        self.assertEqual(errors, "talker: at 5 s in talker: lost for words\n")
        self.assertEqual(len(output.split()), 5000)

    def test_a_failed_run_reports_what_was_dropped(self):
        _, errors = self.run_program("--listens", "--set", "talker.last_line=5", code=1)
        self.assertIn("dropped 500 of 500 bytes", errors)

    def test_a_signal_ends_the_wait_for_a_reader(self):
        process = self.start("--until", "5s", "--save", "c")
        while not (self.folder / "c").exists():
            time.sleep(0.01)
        process.terminate()
        self.assertRegex(process.stderr.readline(), r"dropped \d+ of 500000 bytes")
        process.communicate(timeout=60)
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)

    def test_a_replay_sends_nothing(self):
        self.run_program("--record", "r")
        self.assertEqual(self.run_program("--replay", "r"), ("over\n", ""))


if __name__ == "__main__":
    unittest.main()
