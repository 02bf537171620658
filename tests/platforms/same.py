"""same.py BUILD...: checks that the programs of these builds, one for each platform, agree."""

import itertools
import json
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import emulation  # noqa: F401

sys.path.append(str(Path(__file__).parent.parent / "engine"))
from checksums import SMALL, checksum

BUILDS = [Path(folder).resolve() for folder in sys.argv[1:]]
ERRAND = "tests/platforms/errand"
TRAVELLER = "tests/platforms/traveller"
WINDOWS = [build for build in BUILDS if (build / ERRAND).with_suffix(".exe").exists()]


class SameTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name) / "Straße 道"
        self.folder.mkdir()

    def run_program(self, *command, **options):
        return subprocess.run(command, cwd=self.folder, capture_output=True, check=False, **options)

    def travel(self, build, *arguments, **options):
        result = self.run_program(build / TRAVELLER, "--fingerprint", *arguments, **options)
        self.assertEqual(result.returncode, 0, result)
        self.assertIn(b"fingerprint=", result.stdout)
        return result.stdout

    def assert_all_equal(self, values):
        for build, value in zip(BUILDS, values, strict=True):
            self.assertEqual(value, values[0], build)

    def test_ordered_checksums(self):
        for workload in SMALL:
            with self.subTest(workload):
                arguments = f"{workload} --ordered --threads 3 --always-share"
                self.assert_all_equal([checksum(b / "bench/bench", arguments) for b in BUILDS])

    def test_fingerprints_and_files(self):
        files = {f"trace ü道.{kind}": "--trace" for kind in ("csv", "json", "jsonl", "vcd")}
        files |= {"saved ü道": "--save", "results ü道.csv": "--csv"}
        (self.folder / "settings ü道").write_bytes(b"# \x1a ends a text file\r\nmore = 1000\r\n")

        def outcome(build):
            options = [f"{option}={name}" for name, option in files.items()]
            printed = self.travel(build, "--until=20s", "--set-file=settings ü道", *options)
            contents = {name: (self.folder / name).read_bytes() for name in files}
            for name in files:
                (self.folder / name).unlink()
            return printed, contents

        self.assert_all_equal([outcome(build) for build in BUILDS])

    def test_the_standard_streams_have_the_same_names(self):
        self.travel(BUILDS[0], "--until=1s", "--save=saved")
        saved = (self.folder / "saved").read_bytes()
        options = ["--until=2s", "--restore=/dev/stdin", "--graph=/dev/stdout"]
        printed = [self.travel(build, *options, input=saved) for build in BUILDS]
        self.assertIn(b"digraph", printed[0])
        self.assert_all_equal(printed)

    def test_windows_has_its_own_names_for_files(self):
        (self.folder / "kept").write_bytes(b"more = 2")
        as_device = "\\\\.\\Z:" + str(self.folder / "KEPT").replace("/", "\\")
        refusals = {
            ("--set-file=kept", f"--csv={as_device}"): b"the same file",
            ("--trace=new.csv", "--csv=NEW.csv."): b"the same file",
            ("--csv=at-12:30.csv",): b"invalid argument",
        }
        for build in WINDOWS:
            self.travel(build, "--until=1s", "--csv=NUL")
            for options, cause in refusals.items():
                result = self.run_program(build / TRAVELLER, "--until=1s", *options)
                self.assertEqual(result.returncode, 2, result)
                self.assertIn(cause, result.stderr)

    def test_a_checkpoint_goes_round_the_platforms(self):
        self.travel(BUILDS[0], "--until=10s", "--save=道")
        for leg, build in enumerate([*BUILDS[1:], BUILDS[0]], 2):
            carried = self.travel(build, f"--until={10 * leg}s", "--restore=道", "--save=道")
        unbroken = self.travel(BUILDS[0], f"--until={10 * leg}s")
        self.assertIn(b"mean=", unbroken)
        self.assertEqual(carried, unbroken)

    def test_a_run_locks_its_trace_and_saves_at_ctrl_c(self):
        for number, build in enumerate(BUILDS):
            trace = self.folder / f"{number}.csv"
            command = [
                build / TRAVELLER,
                "--real-time=10",
                "--fingerprint",
                f"--trace={trace.name}",
                "--save=halted",
            ]
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                stdout=subprocess.DEVNULL,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            self.addCleanup(process.kill)
            while process.poll() is None and not (trace.exists() and trace.stat().st_size):
                time.sleep(0.05)
            rival = self.run_program(build / TRAVELLER, "--until=1s", f"--trace={trace.name}")
            self.assertIn(b"busy or locked", rival.stderr, build)
            if build in WINDOWS:  # where a file that is open could not be replaced at the end
                rival = self.run_program(build / TRAVELLER, "--until=1s", f"--csv={trace.name}")
                self.assertIn(b"busy or locked", rival.stderr)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(60), 128 + signal.SIGINT, build)
            self.travel(BUILDS[0], "--restore=halted", "--until=1h")
            (self.folder / "halted").unlink()

    def test_bridges_echo_and_a_killed_run_is_on_record(self):
        kinds = {"--udp": socket.SOCK_DGRAM, "--tcp": socket.SOCK_STREAM}
        for build, option in itertools.product(BUILDS, kinds):
            command = [build / ERRAND, option, "--record=ü道"]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
                try:
                    port = int(process.stdout.readline().split(b":")[-1])
                    with socket.socket(type=kinds[option]) as peer:
                        peer.settimeout(60)
                        peer.connect(("127.0.0.1", port))
                        peer.send(b"\r\n\x1a\0")
                        self.assertEqual(peer.recv(16), b"\r\n\x1a\0", build)
                finally:
                    process.kill()
            self.run_program(BUILDS[0] / ERRAND, option, "--replay=ü道", "--trace=replayed.csv")
            self.assertIn("0d0a1a00", (self.folder / "replayed.csv").read_text(), build)
            (self.folder / "replayed.csv").unlink()

    def test_what_windows_lacks_is_refused_by_name(self):
        words = dict.fromkeys(("--pipes", "--serial", "--local"), b"left out on Windows")
        words |= {"--serve=0": b"needs the library tactus_remote", "--mpi": b"tactus_mpi"}
        for build, option in itertools.product(WINDOWS, words):
            self.assertIn(words[option], self.run_program(build / ERRAND, option).stderr)

    def test_a_task_that_fails_is_named_and_its_trace_is_completed(self):
        words = {"--overflow": b"the task runner.work has overflowed", "--crash": b"runner"}
        trace = self.folder / "last.json"
        for build, option in itertools.product(BUILDS, words):
            result = self.run_program(build / ERRAND, option, f"--trace={trace.name}")
            self.assertNotEqual(result.returncode, 0, result)
            self.assertIn(words[option], result.stderr, build)
            self.assertTrue(json.loads(trace.read_bytes())["traceEvents"], build)
            trace.unlink()


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
