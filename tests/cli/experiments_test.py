"""The options of experiments, on the examples mm1 and satellite."""

import csv
import resource
import shlex
import signal
import subprocess
import time
import unittest
from pathlib import Path

from programs import BUILD, SAMPLE, SATELLITE, ProgramTest

ROOT = Path(__file__).resolve().parents[2]
CAMPAIGN = ROOT / "examples/satellite/campaign"
STAY = "sink.time_in_system"


class Experiment(ProgramTest):
    program = BUILD / "examples/mm1"

    def rows(self, name="out.csv"):
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def statistics(self, *arguments):
        self.run_program("--csv=out.csv", *arguments)
        return {row["statistic"]: row for row in self.rows()}


def estimate(table, *labels):
    """The runs, mean, margin, low and high of the line that starts with those labels."""
    lines = (line.split() for line in table.splitlines())
    found = next(words for words in lines if tuple(words[: len(labels)]) == labels)
    return [float(word) for word in found[len(labels) :]]


def interrupt_once_busy(process):
    status = Path(f"/proc/{process.pid}/stat")
    while int(status.read_text().split()[13]) < 20:  # ticks of work
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)


class OneRun(Experiment):
    def test_the_seed_and_the_replication_choose_the_draws(self):
        choices = ([], ["--seed=0"], ["--seed=1"], ["--replication=1"])
        tables = [self.run_program("--until=100s", *choice)[0] for choice in choices]
        self.assertIn(STAY, tables[0])
        self.assertEqual(tables[0], tables[1])
        self.assertEqual(len(set(tables)), 3)

    def test_help_gives_a_long_time_in_a_large_unit(self):
        self.assertIn("runs until 10 d.", self.run_program("--help")[0])

    def test_a_warm_up_is_left_out(self):
        def created(*arguments):
            return int(self.statistics(*arguments)["source.created"]["count"])

        after = created("--warm-up=1m", "--until=3m")
        self.assertEqual(after, created("--until=3m") - created("--until=1m"))

    def test_faults_add_up(self):
        faults = ("--fault=duplicate source.out", "--fault=drop sink.in from=0s")
        found = self.statistics("--until=1m", "--set=service_rate=1e6", *faults)
        self.assertEqual(
            int(found["server.wait"]["count"]), 2 * int(found["source.created"]["count"])
        )
        self.assertEqual((found[STAY]["count"], found[STAY]["mean"]), ("0", ""))

    def test_mistakes(self):
        self.assert_refused(["--seed=-1"], "--seed")
        self.assert_refused(
            ["--warm-up=2h", "--until=90m"], "2 h leaves nothing of a run that ends at 90 min"
        )
        self.assert_refused(["--set=service_rate=1e9"], "needs TAC_RESOLUTION=TAC_PICOSECOND")
        self.assert_refused(["--warm-up=-1s"], "before the start")
        self.assert_refused(["--fault=drop source.ou"], 'no port "source.ou"')
        self.assert_refused(["--csv=absent/out.csv"], "cannot write")

    def test_a_csv_on_a_full_disk_is_an_error(self):
        _, errors = self.run_program("--until=1s", "--csv=/dev/full", code=1)
        self.assertIn("no space left", errors)


class Files(Experiment):
    def test_a_csv_that_cannot_be_written_leaves_the_old_one(self):
        def cap_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        old = self.statistics("--until=1m")
        for more in ([], ["--runs=2"]):
            arguments = ("--until=2m", "--csv=out.csv", *more)
            _, errors = self.run_program(*arguments, code=1, preexec_fn=cap_files)
            self.assertIn("cannot write out.csv", errors)
            self.assertEqual(self.rows(), list(old.values()))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["out.csv"])

    def test_standard_output_is_the_csv_alone(self):
        for form in (["--csv"], ["--runs=2", "--csv"], ["--every=10s", "--series"]):
            self.run_program("--until=1m", *form, "out.csv")
            output, _ = self.run_program("--until=1m", *form, "/dev/stdout")
            self.assertEqual(output, (self.folder / "out.csv").read_text())

    def test_an_interrupted_warm_up_has_no_results(self):
        process = self.start("--warm-up=90000d", "--until=100000d", "--csv=out.csv")
        interrupt_once_busy(process)
        output, errors = process.communicate(timeout=60)
        self.assertIn("no results, since the warm-up lasts until 90000 d", errors)
        self.assertEqual((output, process.returncode), ("", 130))
        self.assertFalse((self.folder / "out.csv").exists())


class Answers(Experiment):
    def test_a_series_adds_up_to_the_whole(self):
        series = ("--series=series.csv", "--every=1m", "--column=source.last_id")
        created = self.statistics("--until=5m", *series)["source.created"]["count"]
        rows = self.rows("series.csv")
        self.assertEqual([row["time"] for row in rows], ["60", "120", "180", "240", "300"])
        self.assertEqual(sum(int(row["source.created"]) for row in rows), int(created))
        self.assertEqual(rows[-1]["source.last_id"], created)

    def test_a_series_of_runs_shows_the_warm_up(self):
        self.run_program("--runs=50", "--until=200s", "--series=out.csv", "--every=10s")
        first, *_, last = self.rows()
        self.assertLess(float(first["server.length.high"]), float(last["server.length.low"]))

    def test_a_paired_difference_is_tighter(self):
        study = ("--runs=20", "--until=10m", "--sweep=arrival_rate=0.5:0.52:0.01")
        table, _ = self.run_program(*study, "--baseline=arrival_rate=0.5")
        _, _, margin, _, _, difference, paired = estimate(table, "0.51", STAY)
        self.assertTrue(paired < margin / 4 and paired < difference, table)

    def test_precision(self):
        study = ("--set=arrival_rate=0.5", "--until=5m", f"--precision={STAY}=3%")
        runs, mean, margin, _, _ = estimate(self.run_program(*study)[0], STAY)
        self.assertTrue(runs > 20 and 0.025 < margin / mean <= 0.03)
        self.assertIn("no statistic", self.run_program("--until=1s", "--precision=x=1", code=1)[1])

    def test_batch_means(self):
        run = ("--set=arrival_rate=0.5", "--warm-up=1m", "--until=1d", "--batch-means")
        stay = self.statistics(*run)[STAY]
        self.assertTrue(abs(float(stay["mean"]) - 2) < 2 * float(stay["margin"]) < 0.3, stay)
        self.assertIn("no interval", self.run_program("--until=5m", "--batch-means")[1])

    def test_mistakes(self):
        self.assert_refused(["--series=s.csv"], "needs --every")
        self.assert_refused(["--series=s.csv", "--every=0"], "above 0")
        self.assert_refused(["--series=s.csv", "--every=1ms"], "over 10000000 values")
        self.assert_refused(["--series=s.csv", "--every=1h", "--column=source.x"], "source.x")
        self.assert_refused(["--baseline=arrival_rate=1"], "needs --sweep")
        self.assert_refused(["--precision=x=1%", "--fingerprint"], "with --precision")
        self.assert_refused(["--batch-means", "--runs=2"], "with --runs")


class Members(Experiment):
    def test_any_member_can_be_set_by_its_path(self):
        found = self.statistics("--until=1m", "--set=source.gap=5s", "--set", "server.service = 2s")
        self.assertEqual((found["source.created"]["count"], found[STAY]["max"]), ("12", "2"))
        self.assertEqual(self.statistics("--set=source.limit=3")["source.created"]["count"], "3")

    def test_and_swept(self):
        gaps = "--sweep=source.gap=10s,uniform(2s, 2s)"
        self.run_program("--until=1m", gaps, "--sweep=source.limit=5:7:2", "--csv=out.csv")
        self.assertEqual([row["source.created"] for row in self.rows()], ["5", "6", "5", "7"])

    def test_mistakes(self):
        self.assert_refused(["--set=source.limt=3"], "did you mean limit?")
        self.assert_refused(["--set=sorce.limit=3"], 'no model has the path "sorce"')
        self.assert_refused(["--set=source.gap=normal(1)"], "cannot have 1 parameter")
        self.assert_refused(["--sweep=source.limt=1,2"], "did you mean limit?")


class NothingToMeasure(ProgramTest):
    program = BUILD / "tests/cli/quitter"

    def test_a_run_that_stops_within_its_warm_up_fails(self):
        self.assert_refused(["--warm-up=1h"], "stopped at 60 s", code=1)
        self.assertIn("2 of 2 runs failed", self.run_program("--warm-up=1h", "--runs=2", code=1)[1])

    def test_the_lack_of_statistics_is_told(self):
        for option in ("--csv=out.csv", "--warm-up=1s", "--runs=2"):
            self.assertIn("no statistics", self.run_program(option)[1])


class SatelliteFaults(ProgramTest):
    program = SATELLITE

    def test_those_in_the_manual_are_taken(self):
        lines = (ROOT / "docs/experiments.md").read_text().splitlines()
        commands = [shlex.split(line) for line in lines if line.startswith("satellite --fault")]
        self.assertEqual(len(commands), 3)
        for _, *arguments in commands:
            self.run_program(*arguments, "--until=1s")

    def test_the_connection_that_refuses_one_is_named(self):
        fault = "--fault=override sat.pointing.tracker.fix value.angle[0]=1"
        self.assert_refused([fault], "on sat.pointing.tracker.fix -> sat.power.")


class ManyRuns(Experiment):
    def test_the_intervals_hold_the_theory(self):
        study = ("--runs=10", "--sweep= Arrival-Rate = 0.2, 0.5", "--warm-up=100s", "--until=1h")
        table, _ = self.run_program(*study)
        for rate in (0.2, 0.5):
            runs, _, margin, low, high = estimate(table, str(rate), STAY)
            self.assertEqual(runs, 10)
            self.assertTrue(low - margin < 1 / (1 - rate) < high + margin and margin < 0.2, table)

    def test_the_csv_is_the_same_on_any_threads(self):
        files = set()
        for threads in ("1", "2", "7"):
            study = ("--runs=3", "--sweep=arrival_rate=0.5,2", "--until=5m", "--csv=out.csv")
            self.run_program(*study, "--threads", threads, "--always-share")
            files.add((self.folder / "out.csv").read_bytes())
        self.assertEqual(len(files), 1)
        last = self.rows()[5]
        alone = self.statistics("--until=5m", "--set=arrival_rate=2", "--replication=3")
        self.assertEqual(last[STAY], alone[STAY]["mean"])

    def test_a_failed_run_has_a_command_that_repeats_it(self):
        self.program = SAMPLE
        chancy = "--fault=override ticker.out value=0 p=0.05"
        study = ("--runs=8", "--sweep=gain=1", "--until=10s", "--seed=3", "--csv=out.csv")
        _, errors = self.run_program(*study, chancy, code=1)
        rows = self.rows()
        self.assertEqual({row["status"] for row in rows}, {"ok", "failed"})
        failed = next(row for row in rows if row["status"] == "failed")
        command = shlex.split(errors.splitlines()[1].partition("to repeat it:")[2])
        self.assertEqual(self.run_program(*command[1:], code=1)[1], f"sample: {failed['error']}\n")
        self.assertEqual(self.rows(), rows)

    def test_mistakes(self):
        self.assert_refused(["--runs=0"], "at least 1")
        self.assert_refused(["--runs=-1"], "at least 1")
        self.assert_refused(["--runs=2", "--fingerprint"], "--fingerprint")
        self.assert_refused(["--runs=2", "--replication=0"], "numbered from 1")
        self.assert_refused(["--runs=1000001"], "at most 1000000 runs")
        self.assert_refused(["--sweep=arrival_rate"], "name=a,b,c")
        self.assert_refused(["--sweep=arival_rate=1"], "arrival_rate")
        self.assert_refused(["--sweep=arrival_rate=1,fast"], '"fast" is not a number')
        self.assert_refused(["--sweep=arrival_rate=1", "--sweep=ARRIVAL_RATE=2"], "swept twice")
        self.assert_refused(["--runs=100", "--fault=drop nowhere"], 'no port "nowhere"')

    def test_an_interrupt_keeps_the_finished_runs(self):
        study = ("--sweep=arrival_rate=1e-9,0.5", "--until=100000d", "--csv=out.csv")
        process = self.start(*study, "--threads=1")
        interrupt_once_busy(process)
        self.assertIn("interrupted after 1 of 2 runs", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, 130)
        self.assertEqual([row["status"] for row in self.rows()], ["ok", "halted"])


@unittest.skipUnless((BUILD / "src/checkpoint/libtactus_checkpoint.a").exists(), "no checkpoints")
class FromACheckpoint(Experiment):
    def test_the_same_seed_goes_on_exactly(self):
        fault = "--fault=delay source.out p=0.5 jitter=1m"
        self.run_program("--seed=4", fault, "--until=5m", "--save=half")
        whole = self.statistics("--seed=4", fault, "--until=10m")
        rest = ("--restore=half", fault, "--until=10m")
        self.assertEqual(self.statistics(*rest), whole)
        self.assertNotEqual(self.statistics(*rest, "--seed=5"), whole)

    def test_the_command_that_began_a_run_resumes_it(self):
        self.run_program("--warm-up=1m", "--until=2m", "--save=half")
        whole = self.statistics("--warm-up=1m", "--until=3m")
        self.assertEqual(self.statistics("--warm-up=1m", "--until=3m", "--restore=half"), whole)
        self.assert_refused(["--warm-up=30s", "--restore=half"], "were not reset at 30 s")

    def test_members_that_were_set_stay_so_unless_they_are_set_again(self):
        self.run_program("--set=source.gap=1s", "--until=1m", "--save=half")
        rest = ("--restore=half", "--until=2m")
        self.assertEqual(self.statistics(*rest)["source.created"]["count"], "120")
        found = self.statistics(*rest, "--set=source.limit=70")
        self.assertEqual(found["source.created"]["count"], "70")
        for value in (5, 0):  # the second is what it starts with
            self.assert_refused([*rest, f"--set=source.last_id={value}"], "would not take effect")

    def test_the_failure_campaign(self):
        table = subprocess.check_output([CAMPAIGN, SATELLITE, "--runs=4"], text=True)
        runs, share_lost, margin, _, _ = estimate(table, "sat.pointing.controller.gyros_lost")
        self.assertTrue(runs == 4 and 0.8 < share_lost < 1 and margin > 0, table)
        self.assertLess(estimate(table, "sat.pointing.controller.error.p99")[1], 1)


if __name__ == "__main__":
    unittest.main()
