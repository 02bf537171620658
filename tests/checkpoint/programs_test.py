"""--save and --restore, from one process to another: programs_test.py COUNTER"""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

COUNTER = sys.argv.pop(1)


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Checkpoints(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.run_counter("--until 5s --save five")
        self.five = self.folder / "five"

    def run_counter(self, options, code=0, **how):
        done = subprocess.run(
            [COUNTER, *options.split()], cwd=self.folder, capture_output=True, timeout=60, **how
        )
        self.assertEqual(done.returncode, code, done.stderr)
        return (done.stderr if code else done.stdout).decode()

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def skip_without(self, option):
        if subprocess.run([COUNTER, "--until", "0", option], capture_output=True).returncode:
            self.skipTest(f"built without {option}")

    def test_neither_init_nor_the_last_tick_repeats(self):
        resumed = self.run_counter("--restore five --until 10s --threads 2 --always-share")
        self.assertIn("inits=1 ticks=10\n", resumed)
        self.assertEqual(resumed, self.run_counter("--until 10s"))

    def test_a_file_is_resumed_in_place(self):
        self.five.chmod(0o640)
        (self.folder / "link").symlink_to("five")
        self.run_counter("--restore five --until 8s --save link")
        self.run_counter("--until 8s --save eight")
        self.assertEqual(self.five.read_bytes(), (self.folder / "eight").read_bytes())
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual(self.five.stat().st_mode & 0o777, 0o640)
        self.assertEqual(self.files(), ["eight", "five", "link"])

    def test_a_checkpoint_is_read_from_a_pipe(self):
        piped = self.run_counter("--restore /dev/stdin --until 10s", input=self.five.read_bytes())
        self.assertIn("ticks=10\n", piped)

    def test_until_counts_from_the_start(self):
        self.assertIn("already at 5 s", self.run_counter("--restore five --until 3s", 2))

    def test_the_seed_is_kept_unless_another_is_given(self):
        self.run_counter("--until 5s --seed 7 --save seven")
        whole = self.run_counter("--until 10s --seed 7")
        self.assertEqual(self.run_counter("--restore seven --until 10s"), whole)
        other = self.run_counter("--restore seven --until 10s --seed 8")
        self.assertIn("ticks=10\n", other)
        self.assertNotEqual(other, whole)

    def test_a_fingerprint_carries_on_or_is_refused(self):
        self.skip_without("--fingerprint")
        self.run_counter("--until 5s --fingerprint --save printed")
        resumed = self.run_counter("--restore printed --until 10s --fingerprint")
        self.assertEqual(resumed, self.run_counter("--until 10s --fingerprint"))
        self.assertIn("ticks=10\n", self.run_counter("--restore printed --until 10s"))
        refusal = self.run_counter("--restore five --until 10s --fingerprint", 2)
        self.assertRegex(refusal, "cannot restore five: .*fingerprint")

    def test_a_trace_carries_on(self):
        self.skip_without("--fingerprint")
        self.run_counter("--until 5s --trace first.jsonl --save traced")
        self.run_counter("--restore traced --until 10s --trace second.jsonl")
        self.run_counter("--until 10s --trace whole.jsonl")
        first, second, whole = (
            (self.folder / f"{name}.jsonl").read_text() for name in ("first", "second", "whole")
        )
        self.assertEqual(first + second, whole)

    def test_a_full_disk_leaves_the_old_file(self):
        old = self.five.read_bytes()
        # With a TMPDIR, ThreadSanitizer would meet the limit with a file of its own, before main.
        env = {**os.environ, "TMPDIR": str(self.folder / "missing")}
        for size in (0, 1, len(old) // 2):
            limit = limit_files(size)
            refusal = self.run_counter("--until 9s --save five", 1, preexec_fn=limit, env=env)
            self.assertIn("cannot save five: file too large", refusal)
            self.assertEqual(self.five.read_bytes(), old)
            self.assertEqual(self.files(), ["five"])

    def test_an_interrupted_run_is_saved(self):
        self.skip_without("--fingerprint")
        trace = self.folder / "run.csv"
        options = [COUNTER, "--save", "stopped", "--trace", trace.name]
        with subprocess.Popen(options, cwd=self.folder, stdout=-1, stderr=-1, text=True) as counter:
            while counter.poll() is None and not (trace.exists() and trace.stat().st_size > 1000):
                time.sleep(0.005)
            counter.send_signal(signal.SIGINT)
            summary, _ = counter.communicate(timeout=60)
        self.assertEqual(counter.returncode, 128 + signal.SIGINT)
        until = int(summary.split("ticks=")[1].split()[0]) + 3
        resumed = self.run_counter(f"--restore stopped --until {until}s")
        self.assertEqual(resumed, self.run_counter(f"--until {until}s"))

    def test_what_is_no_regular_file_is_not_replaced(self):
        os.mkfifo(self.folder / "pipe")
        self.assertIn("not a regular file", self.run_counter("--until 1s --save pipe", 1))
        self.assertTrue((self.folder / "pipe").is_fifo())

    def test_a_bad_file_is_refused(self):
        whole = self.five.read_bytes()
        for contents, cause in (
            (b"", "it is empty"),
            (b"time,value\n" * 100_000, "it is not a Tactus checkpoint"),
            (whole[:-1], f"it is truncated, after {len(whole) - 1} of {len(whole)} bytes"),
            (whole.replace(b"ticks", b"tocks"), "it is corrupt: its checksum does not match"),
        ):
            self.five.write_bytes(contents)
            refusal = self.run_counter("--restore five --until 10s", 2)
            self.assertIn(f"cannot restore five: {cause}", refusal)


if __name__ == "__main__":
    unittest.main()
