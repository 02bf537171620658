"""Test procedures, and tasks under the options of the command line."""

import csv
import math
import statistics
import subprocess
import unittest

from programs import BUILD, ProgramTest


class Procedures(ProgramTest):
    program = BUILD / "tests/task/procedures"

    def test_all_are_run_in_order_and_a_failure_says_where_and_when(self):
        output, errors = self.run_program("--test", code=1)
        self.assertRegex(
            output,
            r"\ATAP version 14\n1\.\.3\nok 1 - awaits\nnot ok 2 - is_not_near\n"
            r"# at 1 s: \S*procedures.c:\d+: expected beat to be 1.5 ± 0.25, and it is 1\n"
            r"not ok 3 - explodes\n# at 1 ms in metronome: bang.ok 99\n\Z",
        )
        self.assertIn("2 of 3 tests failed", errors)

    def test_one_is_chosen_by_name_and_awaits_in_real_time_too(self):
        for words in (["--test", "awaits"], ["--test=awaits", "--real-time=1000"]):
            self.assertEqual(self.run_program(*words)[0], "TAP version 14\n1..1\nok 1 - awaits\n")
        self.assertEqual(self.run_program("--list-tests")[0], "awaits\nis_not_near\nexplodes\n")
        self.assert_refused(["--test", "await"], "there is no test 'await'")
        self.assert_refused(["--test", "--until", "1s"], "--until")

    def test_parameters_faults_and_traces_are_in_force(self):
        output, _ = self.run_program("--test", "awaits", "--set", "step=5", code=1)
        self.assertIn("expected beat to be 2, and it is 10", output)
        output, _ = self.run_program("--test", "awaits", "--fault", "drop metronome.out", code=1)
        self.assertRegex(output, r"# at 1 s: .*: expected tac_await\(&self->beats")
        self.run_program("--test", "--trace", "t.csv", code=1)
        names = sorted(path.name for path in self.folder.iterdir())
        self.assertEqual(names, ["t-awaits.csv", "t-explodes.csv", "t-is_not_near.csv"])

    def test_a_deadlock_is_listed(self):
        self.assertIn(
            "metronome.diner #2 waits to acquire 1 of metronome.forks[1], held by "
            "metronome.diner #3\n",
            self.run_program("--waits")[0],
        )

    def test_why_follows_a_task_back_to_its_start(self):
        self.run_program("--trace", "t.csv")
        command = [BUILD / "bin/tactus", "why", "t.csv", "metronome.out", "2s"]
        chain = subprocess.check_output(command, cwd=self.folder, text=True)
        self.assertEqual(chain.count("metronome.count"), 3)

    def test_the_profile_counts_turns_and_the_list_names_members(self):
        self.assertRegex("".join(self.run_program("--profile")), r" 9 .* metronome")
        self.assertRegex(self.run_program("--list")[0], r"resource +metronome.forks\[1\]")


class RandomBench(ProgramTest):
    program = BUILD / "tests/random/yards"

    def outputs(self, *words):
        output, _ = self.run_program("--set", "plan=3", "--fingerprint", "--waits", *words)
        return output

    def test_threads_traces_and_the_watchdog_change_nothing(self):
        expected = self.outputs("--threads", "1", "--trace", "one.csv")
        self.assertEqual(self.outputs("--threads", "3", "--watchdog", "1min"), expected)
        self.assertEqual(self.outputs("--trace", "a.vcd", "--trace-state", "*"), expected)

    def test_a_recording_replays_and_a_checkpoint_goes_on(self):
        flat = ("--set", "is_flat=true")
        expected = self.outputs(*flat, "--record", "run.rec")
        self.assertEqual(self.outputs(*flat, "--replay", "run.rec"), expected)
        self.outputs(*flat, "--until", "5ns", "--save", "c")
        self.assertEqual(self.outputs(*flat, "--restore", "c"), expected)


class AgainstSimPy(ProgramTest):
    """The same models on SimPy 4.1.2: the mean and deviation of each figure over 100 runs."""

    RUNS = 20

    def assert_agrees(self, example, figures):
        self.program = BUILD / "examples" / example
        self.run_program("--runs", str(self.RUNS), "--csv", "out.csv")
        with (self.folder / "out.csv").open() as file:
            runs = list(csv.DictReader(file))
        for name, (mean, deviation) in figures.items():
            with self.subTest(name):
                error = deviation * math.sqrt(1 / self.RUNS + 1 / 100)
                ours = statistics.mean(float(run[name]) for run in runs)
                self.assertAlmostEqual(ours, mean, delta=3.5 * error)
                spread = statistics.stdev(float(run[name]) for run in runs)
                self.assertAlmostEqual(spread / deviation, 1, delta=0.55)

    def test_the_machine_shop(self):
        figures = {
            "shop.parts": (33156.4, 349.8),
            "shop.chores_done": (240.6, 19.7),
            "shop.mechanic.preemptions": (241.7, 16.8),
        }
        self.assert_agrees("machine_shop", figures)

    def test_the_gas_station(self):
        figures = {"station.stay": (40.086, 0.982), "station.deliveries": (703.54, 6.15)}
        self.assert_agrees("gas_station", figures)

    def test_the_bank(self):
        figures = {"bank.counter.wait": (10.919, 0.641), "bank.counter.withdrawals": (2181.7, 58.1)}
        self.assert_agrees("bank", figures)


if __name__ == "__main__":
    unittest.main()
