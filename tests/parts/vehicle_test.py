"""The vehicle as a user runs it, and candump logs against python-can."""

import json
import socket
import time
import unittest

import can
from programs import BUILD, ProgramTest


class Vehicle(ProgramTest):
    program = BUILD / "examples/vehicle"

    def test_its_procedures_pass(self):
        self.assertIn("\nok 3 - stops_safely", self.run_program("--test")[0])

    def test_any_number_of_threads_gives_the_same(self):
        run = ("--until=2500ms", "--fingerprint", "--set=can.bit_error_rate=1e-3")
        alone = self.run_program(*run, "--threads=1")
        self.assertEqual(self.run_program(*run, "--threads=3", "--always-share"), alone)

    def test_its_copies_of_the_firmware_share_nothing(self):
        self.assertIn("agree up to 500 ms", self.run_program("--check", "--until=500ms")[0])

    def test_its_parts_are_traced(self):
        self.run_program(
            "--until=2500ms", "--trace=t.jsonl", "--trace-path=can.frames", "--trace-path=motor.hit"
        )
        entries = [json.loads(line) for line in (self.folder / "t.jsonl").read_text().splitlines()]
        self.assertIn("motor.hit", [entry.get("path") for entry in entries])
        self.assertEqual(
            {e["value"]["id"] for e in entries if e.get("path") == "can.frames"},
            {0x100, 0x200, 0x201},
        )

    def test_python_can_reads_its_log(self):
        self.run_program("--until=95ms", "--candump=bus.log")
        messages = list(can.LogReader(self.folder / "bus.log"))
        self.assertEqual([m.arbitration_id for m in messages[2:]], [0x100, 0x200, 0x201] * 9)
        self.assertAlmostEqual(messages[2].timestamp, 0.01012, delta=2e-5)

    def test_several_runs_may_not_write_over_one_log(self):
        log = self.folder / "bus.log"
        log.write_text("old")
        for several in (["--runs=2", "--until=5ms"], ["--test"]):
            printed = self.run_program(*several, "--candump=bus.log", code=2)
            self.assertIn("each run would write over bus.log", "".join(printed))
            self.assertEqual(log.read_text(), "old")
        self.run_program("--runs=1", "--until=15ms", "--candump=bus.log")
        self.assertIn("can0 100#", log.read_text())

    def test_a_terminal_reaches_its_console(self):
        self.start("--console=unix:console", "--real-time", "--until=1h", stdout=None, stderr=None)
        with socket.socket(socket.AF_UNIX) as terminal:
            terminal.settimeout(60)
            deadline = time.monotonic() + 60
            while terminal.connect_ex(str(self.folder / "console")):
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)
            terminal.sendall(b"status\r\n")
            with terminal.makefile("rb") as screen:
                self.assertRegex(screen.readline(), rb"^steering at -?0\.\d\d rad, \d+ C\r\n$")


class Logs(ProgramTest):
    program = BUILD / "tests/parts/can_relay"

    def test_a_restored_run_spares_the_log_of_the_first_leg(self):
        (self.folder / "in.log").write_text("(0) can0 001#\n(2) can0 002#\n")
        log = self.folder / "out.log"
        self.run_program("--set=player.file=in.log", "--until=1s", "--save=half")
        self.assert_refused(["--restore=half"], "out.log goes back to before the restore", code=1)
        self.assert_refused(["--restore=half", "--save=out.log"], "would be overwritten")
        self.assertRegex(log.read_text(), r"\A\S+ can0 001#\n\Z")
        log.unlink()
        for _ in range(2):
            self.run_program("--restore=half")
            self.assertRegex(log.read_text(), r"\A\S+ can0 002#\n\Z")

    def test_every_kind_of_frame_goes_from_python_can_and_back(self):
        kinds = [
            {"is_extended_id": False, "data": b"\x00\xff"},
            {"is_extended_id": True, "data": bytes(range(8))},
            {"is_extended_id": False, "is_remote_frame": True},
            {"is_extended_id": False, "is_fd": True, "data": bytes(12)},
            {
                "is_extended_id": True,
                "is_fd": True,
                "bitrate_switch": True,
                "data": bytes(range(64)),
            },
        ]
        sent = [can.Message(1.7e9 + i, 3, channel="can0", **kind) for i, kind in enumerate(kinds)]
        with can.Logger(self.folder / "in.log") as log:
            for message in [*sent, can.Message(1.8e9, is_error_frame=True)]:
                log(message)
        self.run_program("--set=player.file=in.log")
        for one, other in zip(sent, can.LogReader(self.folder / "out.log"), strict=True):
            other.timestamp += 1.7e9
            self.assertTrue(one.equals(other, timestamp_delta=1e-3), f"{one} is not {other}")


if __name__ == "__main__":
    unittest.main()
