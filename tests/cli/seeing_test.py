"""--graph, --profile and --check."""

import json
import os
import subprocess
import unittest

from programs import BUILD, LEAKY, ProgramTest


def texts(item):
    return [step["text"] for step in item["_ldraw_"] if step["op"] == "T"]


def draw(test, *arguments):
    """Returns the graph as dot has laid it out."""
    test.run_program("--graph", "g.dot", "--until", "0", *arguments)
    dot = subprocess.run(["dot", "-Tjson", test.folder / "g.dot"], capture_output=True, check=True)
    test.assertEqual(dot.stderr, b"")
    return json.loads(dot.stdout)


class Graph(ProgramTest):
    def test_awkward_names_stay_text(self):
        for name in (
            '"]; a -> b [x="',
            "back\\",
            r"\N\G\n\l",
            "&lt;&amp;",
            "<b>{a|b}",
            "node",
            "é→",
        ):
            nodes = draw(self, "--set", f"label={name}")["objects"]
            self.assertEqual([texts(n) for n in nodes], [["ticker", "Ticker"], [name, "Counter"]])

    def test_a_name_that_is_not_utf8(self):
        nodes = draw(self, "--set", os.fsdecode(b"label=caf\xe9"))["objects"]
        self.assertEqual(texts(nodes[1])[0], "caf\ufffd")

    def test_sinks_and_queries(self):
        self.program = LEAKY
        graph = draw(self)
        edges = {texts(edge)[0]: edge for edge in graph["edges"]}
        self.assertEqual(texts(graph["objects"][edges["watched"]["head"]]), ["slot"])
        self.assertEqual(edges["ask → status"]["style"], "dashed")

    def test_a_bench_that_its_first_step_would_refuse_spares_old_files(self):
        self.program = BUILD / "tests/cli/quitter"
        for name in ("g.dot", "t.csv"):
            (self.folder / name).write_text("old")
        options = ["--fingerprint", "--trace=t.csv", "--trace-path=quitter.quit"]
        self.assert_refused(options, "cannot fingerprint quitter.reply")
        self.assert_refused([*options, "--graph=g.dot"], "cannot fingerprint quitter.reply")
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old", "old"])


class Profile(ProgramTest):
    def test_calls_are_counted_on_any_number_of_threads(self):
        for threads in ("1", "3"):
            output, _ = self.run_program("--profile", "--threads", threads, "--always-share")
            rows = [line.split() for line in output.splitlines()]
            calls = {row[4]: int(row[0]) for row in rows if row[0].isdigit()}
            self.assertEqual(calls, {"ticker": 11, "counter": 10, "(all)": 21})
            self.assertIn(f"threads: {threads}, islands: 1", output)

    def test_shared_work_is_reported(self):
        self.program = LEAKY
        output, _ = self.run_program("--profile", "--threads", "2", "--always-share")
        self.assertRegex(output, r"of it in parallel, with [0-9.]+ threads busy")
        self.assertRegex(output, r"shared rounds: [1-9]")
        self.assertIn(" 0.0% of it in parallel\n", self.run_program("--profile", "--threads=1")[0])


class Check(ProgramTest):
    program = LEAKY

    def test_a_clean_bench_passes(self):
        output, _ = self.run_program("--check", "--until", "20000s")
        self.assertIn("agree up to 20000 s, on all 180000 messages", output)

    def test_the_reader_of_a_global_is_named(self):
        for apart in ("false", "true"):
            for leak, evidence in {
                "message": "it sent true to bystander.in; in the other it sent false",
                "sink": "it sent true to a sink; in the other it sent false",
                "log": 'it logged "1"; in the other it logged "0"',
                "state": "it has is_fresh = true; in the other it has is_fresh = false",
                "reply": "it replied true to bystander.ask; in the other it replied false",
                "schedule": "it sent true to reader.in; in the other it did not",
                "failure": "stale); in the other it did not",
            }.items():
                with self.subTest(leak=leak, apart=apart):
                    settings = (f"--set=leak={leak}", f"--set=apart={apart}")
                    _, errors = self.run_program("--check", *settings, code=1)
                    self.assertIn(" s: reader differs", errors)
                    self.assertIn(evidence, errors)

    def test_a_stop_in_one_order_only(self):
        self.assert_refused(["--check", "--set=leak=stop"], "at 1 s: stopper differs", code=1)

    def test_a_stopper_on_an_island_of_its_own_that_acts_once(self):
        self.assert_refused(["--check", "--set=leak=lone_stop"], "3.5 s: stopper differs", code=1)


class CheckOfAFailure(ProgramTest):
    def test_a_failure_in_both_orders_is_reported_as_it_is(self):
        arguments = ["--check", "--set", "fails_at=3s"]
        self.assert_refused(arguments, "sample: at 3 s in ticker: worn out", code=1)


if __name__ == "__main__":
    unittest.main()
