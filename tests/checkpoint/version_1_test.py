"""Files of release 0.1.0 go on as they did there: version_1_test.py FACTORY

Each CSV file has that release's statistics of the uninterrupted run.
"""

import csv
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FACTORY = sys.argv.pop(1)
KEPT = Path(__file__).resolve().parent / "version-1"
FAULTY = [
    *("--set", "scale=2.5"),
    *("--fault", "drop belt.out p=0.3"),
    *("--fault", "freeze oven.out from=50s until=70s"),
    *("--fault", "delay plain.out by=1s jitter=2s"),
]


def statistics_in(path):
    with path.open() as file:
        return {row["statistic"]: row for row in csv.DictReader(file)}


class Version1(unittest.TestCase):
    def assert_ends_as(self, name, digest, *options):
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder) / "results.csv"
            done = subprocess.run(
                [FACTORY, *options, "--csv", results], capture_output=True, text=True, timeout=60
            )
            self.assertEqual(done.returncode, 0, done.stderr)
            found = statistics_in(results)
        self.assertIn(f"digest={digest}\n", done.stdout)
        for statistic, row in statistics_in(KEPT / name).items():
            for column in ("count", "mean", "deviation", "min", "max"):
                kept, now = float(row[column] or 0), float(found[statistic][column] or 0)
                self.assertTrue(math.isclose(kept, now), f"{statistic} {column}: {kept}, {now}")
        return done.stderr

    def test_a_checkpoint_of_queueing_models_statistics_and_hooks(self):
        self.assert_ends_as("plain.csv", "86ec564e6b12f274", "--restore", KEPT / "plain.checkpoint")

    def test_a_checkpoint_with_faults_and_parameters(self):
        kept = KEPT / "faulty.checkpoint"
        self.assert_ends_as("faulty.csv", "8f77351c0d201daa", "--restore", kept, *FAULTY)

    def test_a_recording(self):
        kept = KEPT / "faulty.rec"
        replay = ("--replay", kept, "--seed=5", *FAULTY)
        errors = self.assert_ends_as("faulty.csv", "8f77351c0d201daa", *replay)
        self.assertRegex(
            errors, "which described \\S+ otherwise, so the replay could not be checked"
        )


if __name__ == "__main__":
    unittest.main()
