"""`tactus diff` and `tactus why`."""

import csv
import io
import json
import re
import unittest

from plant import PlantTest

CHAIN = """\
Each entry is followed by its cause:
2.12 s, round 3: meter.in received 1.5
2.12 s, round 2: controller.poll got the replies [1,0.5] to 2
2.12 s, round 1: controller.load[1].draw was asked 2
2.12 s, round 0: controller.reading received 2
2 s, round 0: sensor.tick received
0 s, round 0: sensor ran its init handler
That is where the run began.
"""


class ToolTest(PlantTest):
    def write(self, name, text, encoding="utf-8"):
        (self.folder / name).write_bytes(text.encode(encoding))


class Diff(ToolTest):
    def test_it_names_the_first_entry_and_delivery_that_differ(self):
        self.trace("a.csv")
        self.trace("b.jsonl", "--set", "glitch_at=2")
        self.assertEqual(
            self.tactus("diff", "a.csv", "b.jsonl", status=1),
            "The traces part after 11 entries:\n"
            "a.csv:13: 2.1 s, round 0: sensor.reading sent 2\n"
            "b.jsonl:12: 2.1 s, round 0: sensor.reading sent -1\n"
            "The first delivery that differs:\n"
            "a.csv:14: 2.12 s, round 0: controller.reading received 2\n"
            "b.jsonl:13: 2.12 s, round 0: controller.reading received -1\n",
        )

    def test_a_trace_may_end_first(self):
        self.trace("a.csv")
        self.trace("b.csv", "--until", "2.5s")
        self.assertIn(
            "3 s, round 0: sensor.tick received\nb.csv: the trace has ended\n",
            self.tactus("diff", "a.csv", "b.csv", status=1),
        )

    def test_a_trace_may_have_no_entries(self):
        self.assertEqual(self.trace("a.jsonl", "--trace-from=1h"), "")
        self.trace("b.csv", "--trace-from=1h")
        self.trace("c.csv")
        self.assertIn("agree, in 0 entries", self.tactus("diff", "a.jsonl", "b.csv"))
        self.assertIn(
            "a.jsonl: the trace has ended", self.tactus("diff", "a.jsonl", "c.csv", status=1)
        )
        nothing = self.tactus("why", "a.jsonl", "meter", "1s", status=1)
        self.assertRegex(nothing, "has no entry .*\n.*an exposed port goes by its submodel's")

    def test_it_reads_a_pipe(self):
        text = self.trace("a.csv").encode()
        self.assertIn(
            "agree, in 29 entries", self.tactus("diff", "a.csv", "/dev/stdin", input=text)
        )

    def test_a_difference_deep_in_a_value_counts(self):
        text = self.trace("a.jsonl", "--set", "odd=true")
        for old, new in [
            ("-0.0", "0"),
            ("[3,4]", "[3,4,5]"),
            ('"urgent":true', '"urgent":true,"more":1'),
            ("18446744073709551615", "18446744073709551614"),
            ('"12"', "12"),
            ("[0.5,0.25]", "[0.25,0.5]"),
        ]:
            with self.subTest(old):
                self.write("b.jsonl", text.replace(old, new))
                self.assertIn("part after", self.tactus("diff", "a.jsonl", "b.jsonl", status=1))


class Why(ToolTest):
    def why(self, name, *question, **options):
        printed = self.tactus("why", name, *question, **options)
        return re.sub(rf"(?m)^{name}:\d+: ", "", printed)

    def test_it_follows_queries_latency_later_sends_and_periods(self):
        for name in ("run.csv", "run.jsonl"):
            self.trace(name)
            self.assertEqual(self.why(name, "meter.in", "2.12s"), CHAIN)

    def test_it_names_the_handler_that_last_changed_a_member(self):
        for name in ("run.csv", "run.jsonl"):
            self.trace(name, "--trace-state", "*")
            _, _, *chain = self.why(name, "controller.is_high", "1h").splitlines()
            self.assertEqual(chain[0], "2.12 s, round 2: controller.is_high became [false,true]")
            self.assertEqual(chain[1:], CHAIN.splitlines()[2:])

    def test_it_says_which_entry_it_took(self):
        self.trace("run.csv")
        self.assertEqual(
            self.why("run.csv", "meter", "3s"),
            "Nothing happened there at 3 s, so this is the last entry before.\n" + CHAIN,
        )
        self.assertIn("the last of 4 entries", self.why("run.csv", "controller.load", "1120ms"))
        self.assertIn(
            "no entry for meter at or before 1 s", self.why("run.csv", "meter", "1s", status=1)
        )

    def test_it_says_when_a_filter_cut_the_chain(self):
        for option, last in [
            ("--trace-path=!controller.reading", "was asked 2"),
            ("--trace-from=1s", "sensor.tick received"),
        ]:
            self.trace("run.csv", option)
            self.assertIn(f"{last}\nThe chain is cut here", self.why("run.csv", "meter.in", "3s"))

    def test_a_long_chain(self):
        self.trace("run.csv", "--set", "echoes=5000")
        lines = self.why("run.csv", "meter.echo", "1s", "--causes", "1e6").splitlines()
        self.assertEqual([int(line.split()[-1]) for line in lines[2:-1]], list(range(5001)))
        self.assertEqual(lines[-1], "That came from the host.")
        self.assertIn("received 100\nThe chain goes on", self.why("run.csv", "meter.echo", "1s"))

    def test_text_cannot_drive_the_terminal(self):
        self.write("run.csv", self.trace("run.csv").replace("meter.in", "meter.\x1b[2J\x9b"))
        self.assertIn(r"meter.\u001b[2J\u009b received", self.why("run.csv", "meter", "3s"))


def rewritten(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class Reading(ToolTest):
    def setUp(self):
        super().setUp()
        self.csv = self.trace("run.csv", "--set", "odd=true")
        self.jsonl = self.trace("run.jsonl", "--set", "odd=true")
        self.rows = list(csv.reader(io.StringIO(self.csv)))

    def test_a_trace_that_was_saved_again_is_the_same(self):
        header, *rows = self.rows
        objects = map(json.loads, self.jsonl.replace(":1,", ":1.0,").splitlines())
        shouted = {"true": "TRUE", "false": "FALSE", "-1.5e-7": "-1.50E-07"}
        for name, text in {
            "as it is": self.csv,
            "BOM and CRLF": "\ufeff" + self.csv.replace("\n", "\r\n"),
            "as version 0.1 wrote it": self.csv.replace(",0\n", ",host\n").replace(
                ",-inf,", ',"""-inf""",'
            ),
            "CR": self.csv.replace("\n", "\r"),
            "no last newline": self.csv.rstrip(),
            "empty rows": self.csv.replace("\n", "\n\n,,,\n"),
            "titles": 'sep=,\n"My run",,\n' + self.csv,
            "semicolons": rewritten(self.rows, delimiter=";"),
            "tabs, all quoted": rewritten(self.rows, delimiter="\t", quoting=csv.QUOTE_ALL),
            "spaces": rewritten([f" {cell} " for cell in row] for row in self.rows),
            "other columns": rewritten(["note", *reversed(row)] for row in self.rows),
            "capitals": rewritten([[name.title() for name in header], *rows]),
            "spreadsheet": rewritten([shouted.get(c, c) for c in row] for row in self.rows),
            "JSON": "\r\n\r\n".join(json.dumps(each, sort_keys=True) for each in objects),
        }.items():
            with self.subTest(name):
                self.write("saved", text)
                self.assertIn(f"in {len(rows)} entries", self.tactus("diff", "run.jsonl", "saved"))
                self.assertIn("run began", self.tactus("why", "saved", "meter.in", "3s"))

    def assert_refused(self, cause):
        self.assertIn(cause, self.tactus("diff", "bad", "bad", status=2))
        self.assertIn(cause, self.tactus("why", "bad", "meter", "1h", status=2))

    def test_a_damaged_trace_is_refused_with_the_cause(self):
        header, *rows = self.rows
        for cause, text in {
            "bad:2: time_ns is '1E+09'": rewritten([header, ["1E+09", *rows[0][1:]]]),
            "time goes backwards": rewritten([header, *reversed(rows)]),
            "the column cause is missing": rewritten(row[:-1] for row in self.rows),
            "two columns are named id": rewritten([*row, "id"] for row in self.rows),
            "cut short": self.csv[:-12],
            "is not JSON: unexpected end": self.jsonl[:-9],
            "'0,75', is not JSON": self.csv.replace("0.75", '"0,75"'),
            "'[1//', is not JSON: unexpected end": self.csv.replace("0.75", "[1//"),
            "'[1] 2', is not JSON": self.csv.replace("0.75", "[1] 2"),
            "quotes of cell 6": self.csv.replace("0.75", '"0.75'),
            "'sent' is no kind": self.csv.replace("send", "sent"),
            "nested over 256 deep": self.csv.replace("0.75", "[" * 1000),
            "this is no trace": "name,age\nAda,36\n",
            "VCD": self.trace("run.vcd"),
            "Perfetto": self.trace("run.json"),
        }.items():
            with self.subTest(cause):
                self.write("bad", text)
                self.assert_refused(cause)
        self.write("bad", self.csv, "utf-16")
        self.assert_refused("UTF-16")

    def test_a_bad_command_exits_2(self):
        self.assertIn("usage:", self.tactus("--help"))
        self.assertRegex(self.tactus("--version"), r"^tactus \d+\.\d+\.\d+\n$")
        for arguments, cause in [
            ([], "expected 'diff A B'"),
            (["diff", "run.csv", "lost.csv"], "cannot read lost.csv"),
            (["diff", ".", "run.csv"], "cannot read ."),
            (["why", "run.csv", "meter", "5"], "TIME: "),
            (["why", "run.csv", "meter", "5s", "--causes", "all"], "--causes: "),
        ]:
            self.assertIn(cause, self.tactus(*arguments, status=2))


if __name__ == "__main__":
    unittest.main()
