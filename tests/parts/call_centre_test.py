"""The example call_centre."""

import csv
import unittest

from programs import BUILD, ProgramTest

SHARE = "agents.within_limit"


class CallCentre(ProgramTest):
    program = BUILD / "examples/call_centre"

    def rows(self, *arguments):
        return list(
            csv.DictReader(self.run_program(*arguments, "--csv=/dev/stdout")[0].splitlines())
        )

    def test_it_finds_how_many_agents_are_enough(self):
        rows = self.rows("--sweep=agents=12,17", "--runs=3")
        self.assertEqual([float(row[SHARE]) > 0.8 for row in rows], [False] * 3 + [True] * 3)

    def test_a_distribution_and_a_file_are_parameters(self):
        self.assertIn("erlang(2, 240)", self.run_program("--help")[0])
        (self.folder / "calls.csv").write_text("Time\n" + "0:10\n" * 4)
        given = ("--set=calls=calls.csv", "--set=talk=pert(1min, 1min, 1min)", "--set=patience=1h")
        found = {row["statistic"]: row for row in self.rows(*given)}
        self.assertEqual((found["agents.wait"]["max"], found[SHARE]["mean"]), ("60", "0.75"))

    def test_no_output_replaces_the_file_of_calls(self):
        for name in ("calls.csv", "other.csv"):
            (self.folder / name).write_text("time\n10\n")
        for output in (["--csv"], ["--graph"], ["--runs=2", "--csv"], ["--every=1h", "--series"]):
            self.assert_refused(["--set=calls=calls.csv", *output, "./calls.csv"], "overwritten")
        errors = self.run_program("--sweep=calls=other.csv,calls.csv", "--csv=calls.csv", code=2)[1]
        self.assertIn("overwritten", errors)
        self.assertEqual((self.folder / "calls.csv").read_text(), "time\n10\n")


if __name__ == "__main__":
    unittest.main()
