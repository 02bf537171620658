"""Programs with --mpi print, write and exit as they do in one process."""

import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import launch

BUILD = Path(os.environ["TACTUS_BUILD"])
RING = BUILD / "tests/mpi/ring"
BENCH = BUILD / "bench/bench"
CONSTELLATION = BUILD / "examples/constellation"
SMALL = [CONSTELLATION, "--set", "planes=6", "--set", "slots=5", "--set", "rate=600"]


class RanksTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, ranks, *words):
        """With no ranks, it is one process that knows nothing of MPI."""
        process = subprocess.Popen(
            launch.command(ranks, *words, "--mpi") if ranks else words,
            cwd=self.folder,
            env=launch.environment(),
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def run_on(self, ranks, *words):
        process = self.start(ranks, *words)
        output, errors = process.communicate(timeout=120)
        return process.returncode, output, errors

    def take_files(self):
        files = {path.name: path.read_bytes() for path in self.folder.iterdir()}
        for name in files:
            (self.folder / name).unlink()
        return files

    def assert_as_one(self, ranks, *words, code=0):
        expected = self.run_on(0, *words)
        files = self.take_files()
        self.assertEqual(expected[0], code, expected)
        self.assertEqual(self.run_on(ranks, *words), expected)
        self.assertTrue(self.take_files() == files, "the files differ")
        return expected[1] + expected[2]

    def figures(self, ranks, *words):
        code, output, errors = self.run_on(ranks, BENCH, *words, "--threads", "1", "--ordered")
        self.assertEqual(code, 0, errors)
        return dict(pair.split("=") for pair in output.split())

    def test_the_constellation_is_the_same(self):
        printed = self.assert_as_one(4, CONSTELLATION, "--until", "300ms", "--fingerprint")
        self.assertIn("1000 satellites made", printed)

    def test_logs_traces_statistics_and_checkpoints_are_the_same(self):
        printed = self.assert_as_one(
            *(3, *SMALL, "--until", "150ms", "--warm-up", "20ms", "--log", "info"),
            *("--fault", "drop sat[3][0].in p=0.1", "--threads", "2", "--always-share"),
            *("--trace", "a.jsonl", "--trace", "b.vcd", "--csv", "c.csv", "--save", "d"),
        )
        self.assertIn("dropped a packet from sat[", printed)

    def test_tasks_are_the_same(self):
        yards = [BUILD / "tests/random/yards", "--set", "plan=3", "--fingerprint", "--waits"]
        self.assertIn("waits to", self.assert_as_one(2, *yards, "--trace", "a.jsonl"))
        flat = [*yards, "--set", "is_flat=true"]
        self.run_on(2, *flat, "--until", "5ns", "--save", "half")
        self.assertEqual(self.run_on(3, *flat, "--restore", "half"), self.run_on(0, *flat))

    def test_a_checkpoint_restores_on_another_number_of_ranks(self):
        self.run_on(3, *SMALL, "--fingerprint", "--until", "40ms", "--save", "half")
        rest = [*SMALL, "--fingerprint", "--until", "80ms"]
        self.assertEqual(self.run_on(2, *rest, "--restore", "half"), self.run_on(0, *rest))
        code, _, errors = self.run_on(2, *rest, "--restore", "half", "--set", "slots=6")
        self.assertEqual((code, errors.count("\n")), (2, 1))
        self.assertIn("another slots would not take effect", errors)

    def test_traces_of_state_are_the_same_after_a_restore(self):
        traces = [*SMALL, "--trace-state", "sat[1*", "--trace", "a.csv", "--trace", "a.vcd"]
        files = []
        for ranks in (0, 2):
            self.run_on(ranks, *traces, "--until", "40ms", "--save", "half")
            rest = self.run_on(ranks, *traces, "--trace=b.vcd", "--restore=half", "--until=80ms")
            self.assertEqual(rest[0], 0, rest)
            files.append(self.take_files())
        self.assertIn(b",change,", files[0]["a.csv"])
        self.assertEqual([name for name in files[0] if files[0][name] != files[1][name]], [])

    def test_a_failure_is_told_once_after_the_whole_log(self):
        printed = self.assert_as_one(4, RING, "--set", "fail_at=9", "--log", "info", code=1)
        self.assertIn("in post[6]: worn out", printed)

    def test_a_stop_is_exact(self):
        self.assert_as_one(3, RING, "--set", "stop_at=50", "--log", "info", "--fingerprint")

    def test_a_signal_to_one_rank_halts_and_saves_them_all(self):
        code, output, errors = self.run_on(3, RING, "--set", "interrupt_at=20", "--save", "cut")
        self.assertEqual((code, errors.count("\n")), (128 + signal.SIGINT, 1))
        time = errors.partition("interrupted at ")[2].strip()
        self.assertEqual(self.run_on(0, RING, "--until", time, "--save", "whole")[1], output)
        self.run_on(0, RING, "--restore=cut", "--set=interrupt_at=0", "--until", time, "--save=cut")
        files = self.take_files()
        self.assertEqual(files["cut"], files["whole"])

    def test_ctrl_c_on_mpirun_saves_the_run(self):
        words = [RING, "--log", "info", "--save", "cut", "--mpi"]
        patient = [*launch.MPIRUN[:-1], "1", "-n", "2", *words]
        with subprocess.Popen(
            patient,
            cwd=self.folder,
            env=launch.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        ) as process:
            process.stderr.readline()
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=120)
        code, _, errors = self.run_on(0, RING, "--restore", "cut", "--until", "0s")
        self.assertEqual(code, 2)
        self.assertIn("but is already at", errors)

    def test_runs_and_sweeps_are_the_same(self):
        study = [*SMALL, "--until", "50ms", "--runs", "4", "--csv", "runs.csv"]
        self.assert_as_one(3, *study, "--sweep", "rate=100,200")
        failing = [RING, "--until", "20ms", "--sweep", "fail_at=0,5,0"]
        self.assertIn("run 2 failed", self.assert_as_one(2, *failing, code=1))

    def test_series_batch_means_and_precision_are_the_same(self):
        words = [
            RING,
            "--until=200ms",
            "--warm-up=5ms",
            "--set=gauge=on",
            "--set=post[9].seen.count=4",
        ]
        words += ["--series=s.csv", "--every=30ms", "--csv=c.csv"]
        self.assertIn("gauge.luck", self.assert_as_one(3, *words, "--batch-means"))
        printed = self.assert_as_one(3, *words, "--runs=4", "--precision=gauge.luck=3%")
        self.assertGreater(int(printed.splitlines()[-1].split()[1]), 16)

    def test_the_log_of_a_study_comes_run_after_run(self):
        words = [RING, "--until", "7ms", "--log", "info"]
        latencies = ["1ms", "3ms", "500us", "2ms", "5ms"]
        expected = "".join(self.run_on(0, *words, "--set", f"latency={x}")[2] for x in latencies)
        study = [*words, "--sweep", "latency=" + ",".join(latencies), "--threads", "2"]
        for ranks in (0, 3):
            self.assertEqual(self.run_on(ranks, *study)[2], expected)

    def test_a_summary_can_fail_the_job(self):
        said = self.assert_as_one(2, RING, "--set", "is_fussy=yes", "--until", "10ms", code=1)
        self.assertIn("at 10 ms: that is too few", said)

    def test_a_refusal_is_told_once(self):
        for words, code, cause in [
            (["--unknown"], 2, "--unknown"),
            (["--real-time"], 2, "--real-time"),
            (["--set", "spy=true"], 2, "for the summary: spy, a Spy, has a member that is not"),
            (["--set", "latency=0s"], 2, "cannot split the bench"),
            (["--trace", "full.csv", "--until", "10s"], 1, "no space left"),
        ]:
            (self.folder / "full.csv").unlink(missing_ok=True)
            (self.folder / "full.csv").symlink_to("/dev/full")
            with self.subTest(words=words):
                result = self.run_on(2, RING, *words)
                self.assertEqual((result[0], result[1], result[2].count("\n")), (code, "", 1))
                self.assertIn(cause, result[2])

    def assert_refused_apart(self, words, other_words, cause):
        """The second rank has a folder of its own, as it would on another machine."""
        other = [":", "-n", "1", "-wdir", self.folder / "other", RING, *other_words]
        code, output, errors = self.run_on(1, RING, *words, "--mpi", *other)
        self.assertEqual((code != 0, output, errors.count("\n")), (True, "", 1), errors)
        self.assertIn(cause, errors)

    def test_ranks_that_are_told_different_things_are_refused(self):
        (self.folder / "other").mkdir()
        (self.folder / "settings").write_text("fail_at = 500")
        words = ["--until", "9ms", "--set-file", "settings"]
        self.assert_refused_apart(words, words, "settings")
        (self.folder / "other/settings").write_text("fail_at = 5")
        self.assert_refused_apart(words, words, "different options or parameters")
        study = ["--until", "9ms", "--runs"]
        self.assert_refused_apart([*study, "2"], [*study, "50"], "different options")
        self.run_on(0, RING, "--until", "1ms", "--save", "start")
        self.run_on(0, RING, "--until", "2ms", "--save", "other/start")
        study += ["2", "--restore", "start"]
        self.assert_refused_apart(study, study, "different checkpoints")

    def test_a_study_of_different_benches_is_refused(self):
        (self.folder / "other").mkdir()
        (self.folder / "other/spy").touch()
        study = ["--until", "9ms", "--runs", "2"]
        self.assert_refused_apart(study, study, "different benches: 12 models against 13")

    def test_a_missing_temporary_folder_is_named(self):
        code, _, errors = self.run_on(2, "env", "TMPDIR=nowhere", CONSTELLATION)
        self.assertEqual((code, errors.count("\n")), (1, 1))
        self.assertIn("a temporary file under nowhere (see TMPDIR)", errors)

    def test_forgetting_the_option_is_remarked_on_once(self):
        errors = self.run_on(0, *launch.command(3, RING, "--until", "1ms"))[2]
        self.assertEqual(errors, "ring: without --mpi, each rank makes the whole run\n")

    def test_only_the_first_rank_needs_the_folder_for_output(self):
        (self.folder / "other").mkdir()
        (self.folder / "out").mkdir()
        words = [
            RING,
            "--until",
            "9ms",
            "--trace",
            "out/a.csv",
            "--csv",
            "out/b",
            "--save",
            "out/c",
        ]
        other = [":", "-n", "1", "-wdir", self.folder / "other", *words]
        code, _, errors = self.run_on(1, *words, "--mpi", *other)
        self.assertEqual((code, errors), (0, ""))
        self.assertEqual({path.name for path in self.folder.glob("out/*")}, {"a.csv", "b", "c"})

    def test_a_signal_to_one_rank_halts_a_whole_study(self):
        code, _, errors = self.run_on(2, RING, "--sweep", "interrupt_at=0,20")
        self.assertEqual(code, 128 + signal.SIGINT)
        self.assertIn("interrupted after 0 of 2 runs", errors)

    @unittest.skipUnless(BENCH.exists(), "the benchmark is not built")
    def test_the_benchmark_has_the_same_checksum(self):
        words = ["phold-link", "N=3000", "H=10"]
        self.assertEqual(self.figures(3, *words)["checksum"], self.figures(0, *words)["checksum"])

    @unittest.skipIf(os.environ["TACTUS_SANITIZE"] or not BENCH.exists(), "not a plain build")
    def test_a_rank_holds_less_than_the_bench(self):
        words = ["phold-link", "N=200000", "H=2"]
        most = 0.6 * int(self.figures(0, *words)["peak_rss_bytes"])
        for _ in range(6):  # on a busy machine, the thread that evicts pages may come late
            if (part := int(self.figures(4, *words)["peak_rss_bytes"])) < most:
                break
        self.assertLess(part, most)


if __name__ == "__main__":
    unittest.main()
