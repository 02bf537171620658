"""Each format, as a real reader sees it."""

import codecs
import csv
import fcntl
import io
import json
import re
import resource
import shutil
import unittest
from collections import defaultdict
from decimal import Decimal
from urllib.parse import unquote_to_bytes

from plant import PlantTest

FILES = ["run.vcd", "run.json", "run.csv", "run.jsonl", "run.pftrace"]
ODD = ["--set", "odd=true"]
NAMES = ["=A1", 'a "b", $end;', "café\ufffd\\", "'007"]
REMARKS = [
    "=cmd|' /C calc'!A0",
    'a,"b";\n\tc\\',
    "\ufffdé\x1b",
    "TRUE",
    "12",
    "word",
    "None",
    "",
    None,
]


def ms(entry):
    return entry["time_ns"] // 10**6


def values_on(entries, path):
    return [entry["value"] for entry in entries if entry["path"] == path]


class JsonLines(PlantTest):
    def test_every_kind_of_entry(self):
        entries = self.entries("--until", "2s")
        paths = {entry["id"]: entry["path"] for entry in entries} | {"host": "host"}
        load = "controller.load[{}].draw".format
        self.assertEqual(
            [
                (ms(e), e["round"], e["kind"], e["path"], e.get("value"), paths[e["cause"]])
                for e in entries
            ],
            [
                (0, 0, "init", "sensor", None, "host"),
                (1000, 0, "receive", "sensor.tick", None, "sensor"),
                (1100, 0, "send", "sensor.reading", 1, "sensor.tick"),
                (1120, 0, "receive", "controller.reading", 1, "sensor.tick"),
                (1120, 1, "query", load(0), 1, "controller.reading"),
                (1120, 1, "answer", load(0), 0.5, load(0)),
                (1120, 1, "query", load(1), 1, "controller.reading"),
                (1120, 1, "answer", load(1), 0.25, load(1)),
                (1120, 2, "reply", "controller.poll", 1, load(1)),
                (1120, 3, "receive", "meter.in", 0.75, "controller.poll"),
                (2000, 0, "receive", "sensor.tick", None, "sensor"),
            ],
        )
        self.assertEqual(entries[8]["replies"], [0.5, 0.25])

    def test_a_change_of_state_follows_the_handler_that_made_it(self):
        entries = self.entries("--trace-state", "controller", "--trace-state", "!*.fail_at")
        paths = {entry["id"]: entry["path"] for entry in entries}
        self.assertEqual(len(paths), len(entries))
        self.assertEqual(
            [
                (ms(e), e["path"], e["value"], paths[e["cause"]])
                for e in entries
                if e["kind"] == "change"
            ],
            [
                (1120, "controller.odd_readings", [1], "controller.reading"),
                (2120, "controller.is_high", [False, True], "controller.poll"),
                (3120, "controller.odd_readings", [1, 3], "controller.reading"),
            ],
        )

    def test_awkward_names_and_values(self):
        entries = self.entries(*ODD)
        for name in NAMES:
            self.assertEqual(values_on(entries, f"{name}.remark"), REMARKS)
        self.assertEqual(values_on(entries, "=A1.real"), ["nan", "-inf", -1.5e-7, "inf"])
        self.assertEqual(values_on(entries, "=A1.wide[1]"), [2**64 - 1])
        self.assertEqual(values_on(entries, "=A1.packet")[0]["commands"][1], {"Upload": "00ff"})


class Csv(PlantTest):
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.trace("run.csv", *ODD)), strict=True))

    @staticmethod
    def entry_of(row):
        def decoded(cell):
            is_word = cell.isidentifier() and cell not in ("true", "false", "null")
            return cell if is_word or cell == "-inf" else json.loads(cell)

        path = row.pop("path").removeprefix("'")
        entry = {name: decoded(cell) for name, cell in row.items() if cell}
        return entry | {"path": path, "cause": entry["cause"] or "host"}

    def test_it_has_the_entries_of_json_lines(self):
        self.assertEqual([self.entry_of(row) for row in self.rows()], self.entries(*ODD))

    def test_no_cell_is_a_formula(self):
        cells = {cell for row in self.rows() for cell in row.values()}
        self.assertIn("'=A1.mood", cells)
        risky = {cell for cell in cells if re.match(r"[-=+@\s]", cell)}
        self.assertEqual(risky, {"-1.5e-7", "-inf"})


class Perfetto(PlantTest):
    def setUp(self):
        super().setUp()
        text = self.trace("run.json", *ODD)
        self.events = json.loads(text, parse_float=Decimal)["traceEvents"]
        self.slices = [event for event in self.events if event["ph"] == "X"]
        self.arguments = [e["args"] for e in json.loads(text)["traceEvents"] if e["ph"] == "X"]

    def test_each_entry_is_a_slice_on_the_track_of_its_model(self):
        self.assertEqual(self.arguments, self.entries(*ODD))
        tracks = {e["tid"]: e["args"]["name"] for e in self.events if e["name"] == "thread_name"}
        for event in self.slices:
            port = event["name"].split(" ")[1:]
            self.assertEqual(".".join([tracks[event["tid"]], *port]), event["args"]["path"])
            self.assertLess(abs(event["ts"] * 1000 - event["args"]["time_ns"]), 20)

    def test_it_ends_where_perfetto_would_misread_its_times(self):
        days = ["--set", f"seconds={40 * 86400}", "--until", "365d"]
        self.assertIn("trace to .pftrace", self.plant("--trace", "run.json", *days, status=1))
        events = json.loads((self.folder / "run.json").read_text())["traceEvents"]
        self.assertEqual(events[-1]["ts"] // (86400 * 10**6), 80)

    def test_it_avoids_the_escapes_on_which_perfetto_hangs(self):
        escapes = set(re.findall(r"\\(u....|.)", (self.folder / "run.json").read_text("utf-8")))
        self.assertEqual(escapes & {'"', "\\", "u0022", "u005c"}, {"u0022", "u005c"})

    def test_arrows_lead_from_cause_to_effect(self):
        places = {(event["tid"], event["ts"]): event for event in self.slices}
        self.assertEqual(len(places), len(self.slices))
        starts = {e["id"]: places[e["tid"], e["ts"]] for e in self.events if e["ph"] == "s"}
        ends = [(e["id"], places[e["tid"], e["ts"]]) for e in self.events if e["ph"] == "f"]
        for flow, end in ends:
            self.assertEqual(starts[flow]["args"]["id"], end["args"]["cause"])
            self.assertLess(starts[flow]["ts"], end["ts"])
        self.assertEqual(len(ends), sum(entry["cause"] != "host" for entry in self.arguments))


@unittest.skipUnless(shutil.which("vcd2fst"), "needs GTKWave")
class Vcd(PlantTest):
    def waves(self, *arguments, status=0):
        """The changes of each variable, once GTKWave has converted the file and back."""
        self.trace("run.vcd", *arguments, status=status)
        self.call("vcd2fst", "run.vcd", "run.fst")
        head, body = self.call("fst2vcd", "run.fst").split("$enddefinitions $end")
        scopes, names, waves = [], {}, defaultdict(list)
        for words in map(str.split, head.splitlines()):
            if words[:1] == ["$scope"]:
                scopes.append(words[2])
            elif words[:1] == ["$upscope"]:
                scopes.pop()
            elif words[:1] == ["$var"]:
                name = unquote_to_bytes(".".join([*scopes, words[4]]))
                names[words[3]] = name.decode(errors="replace")
        for line in body.splitlines():
            if line.startswith("#"):
                time = int(line[1:])
            elif line and not line.startswith("$"):
                value, code = line.split(" ") if " " in line else (line[0], line[1:])
                waves[names[code]].append((time, self.decoded(value)))
        self.names = list(names.values())
        return waves

    @staticmethod
    def decoded(value):
        if value[0] == "s":
            return codecs.escape_decode(value[1:])[0].decode(errors="replace")
        if value[0] == "r":
            return value[1:]
        return None if "x" in value else int(value.removeprefix("b"), 2)

    def test_ports_are_waves(self):
        waves = self.waves("--set", "glitch_at=3")
        first, second, third = [1_120_000_000, 2_120_000_000, 3_120_000_000]
        self.assertEqual(waves["controller.busy"], [(0, 0), (second, 1), (third, 0)])
        self.assertEqual(
            waves["controller.reading"][-3:], [(first, 1), (second, 2), (third, 2**32 - 1)]
        )
        self.assertIn((first, "0.25"), waves["controller.poll~reply1"])
        self.assertIn((second, "1"), waves["controller.load[0].draw~reply"])
        self.assertIn((second, 1), waves["meter.in~event"])
        self.assertIn((2 * 10**9, 1), waves["sensor.tick"])
        self.assertIn("controller.spare.draw", self.names)
        self.assertEqual(len(self.names), len(set(self.names)))

    def test_an_observable_has_its_value_when_the_trace_starts_late(self):
        late = ["--set", "glitch_at=3", "--trace-from", "2.5s"]
        start, change = (2_500_000_000, 1), (3_120_000_000, 0)
        self.assertEqual(self.waves(*late)["controller.busy"], [start, change])
        self.assertEqual(self.waves(*late, "--until", "2.6s")["controller.busy"], [start])
        self.assertTrue(self.trace("run.vcd", *late, "--until", "2.4s").endswith("#2400000000\n"))

    def test_awkward_names_and_values(self):
        waves = self.waves(*ODD)
        for name in NAMES:
            texts = [remark or "" for remark in REMARKS]
            self.assertEqual(waves[f"{name}.remark"], list(enumerate(texts, 1)))
        self.assertEqual(waves["=A1.mood"], [(0, "=1+1"), (1, 'a "b" $end')])
        self.assertEqual(waves["=A1.real"][-3:], [(2, "-inf"), (3, "-1.5e-07"), (4, "inf")])
        self.assertEqual(waves["=A1.wide[1]"], [(0, 2**64 - 1)])
        self.assertEqual(waves["=A1.packet.grid[0][1]"], [(0, 2**16 - 2)])
        self.assertEqual(waves["=A1.packet.commands[0].GoTo.x"], [(0, "0.5")])
        self.assertEqual(waves["=A1.packet.commands[1].GoTo.x"], [(0, "nan")])

    def test_state_starts_as_it_was_built_or_as_it_is_when_the_trace_starts(self):
        state = ["--trace-state", "controller", "--trace-state", "sensor.ticks"]
        waves = self.waves(*state)
        self.assertEqual(waves["sensor.ticks"], [(n * 10**9, n) for n in range(4)])
        self.assertEqual(waves["controller.is_high[1]"], [(0, 0), (2_120_000_000, 1)])
        self.assertEqual(
            [text for _, text in waves["controller.odd_readings"]], ["[]", "[1]", "[1,3]"]
        )
        late = self.waves(*state, "--trace-from", "2.5s")
        self.assertEqual(late["sensor.ticks"], [(2_500_000_000, 2), (3 * 10**9, 3)])

    def test_it_is_complete_up_to_a_failure(self):
        waves = self.waves("--set", "fail_at=2", status=1)
        self.assertEqual(waves["controller.reading"][-1], (2_120_000_000, 2))


class CommandLine(PlantTest):
    def paths(self, *patterns):
        return {e["path"] for e in self.entries(*(f"--trace-path={each}" for each in patterns))}

    def test_patterns_choose_paths(self):
        loads = {"controller.load[0].draw", "controller.load[1].draw"}
        self.assertEqual(self.paths("controller.load"), loads)
        self.assertEqual(self.paths("*.load[1]"), {"controller.load[1].draw"})
        self.assertEqual(self.paths("*.dr?w", "!*[1]", "meter"), {min(loads), "meter.in"})
        self.assertEqual(self.paths("!controller", "!sensor"), {"meter.in"})

    def test_a_send_is_kept_unless_its_delivery_repeats_it(self):
        self.assertNotIn("controller.total", self.paths())
        self.assertIn("controller.total", self.paths("*"))
        self.assertIn("controller.total", self.paths("!meter"))
        self.assertIn("controller.busy", self.paths())

    def test_times_include_both_ends(self):
        entries = self.entries("--trace-from", "2s", "--trace-until", "2.1s")
        self.assertEqual([entry["time_ns"] for entry in entries], [2_000_000_000, 2_100_000_000])
        self.assertEqual(len(self.entries("--trace-until", "0")), 1)

    def test_a_bad_option_exits_2_and_spares_the_old_file(self):
        old = self.trace("run.csv")
        for arguments, cause in [
            (["--trace-path", "sens"], "'sens' matches no port"),
            (["--trace-from", "2s", "--trace-until", "1s"], "--trace-until is before"),
            (["--trace-state", "sensor.tick"], "'sensor.tick' matches no whole member"),
            (["--trace-from=-1s"], "negative"),
            (["--trace-path", "meter"] * 33, "32 times at most"),
            (["--trace", "run.txt"], "must end in .vcd, .csv, .jsonl, .pftrace or .json"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.plant("--trace", "run.csv", *arguments, status=2))
                self.assertEqual((self.folder / "run.csv").read_text(), old)

    def test_a_file_that_another_run_is_writing_is_refused_and_spared(self):
        old = self.trace("run.csv")
        with (self.folder / "run.csv").open() as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.assertIn("busy or locked", self.plant("--trace", "run.csv", status=1))
        self.assertEqual((self.folder / "run.csv").read_text(), old)

    def test_a_link_to_a_file_that_is_yet_to_be_made_is_that_file(self):
        (self.folder / "links").mkdir()
        (self.folder / "links/last.csv").symlink_to("../run.csv")
        arguments = ["--trace", "run.csv", "--trace", "links/last.csv"]
        self.assertIn("the same file", self.plant(*arguments, status=2))

    def test_files_and_fingerprints_are_the_same_on_any_threads(self):
        def outcome(threads):
            traces = [f"--trace={name}" for name in FILES]
            line = self.plant(
                *traces,
                *ODD,
                "--trace-state=*",
                "--fingerprint",
                "--always-share",
                "--threads",
                threads,
            )
            return [line] + [(self.folder / name).read_bytes() for name in FILES]

        self.assertEqual(outcome("1"), outcome("8"))

    def test_the_fingerprint_is_the_last_line(self):
        line = self.plant("--fingerprint")
        self.assertRegex(line, r"^time=3500000000 fingerprint=[0-9a-f]{16}\n$")
        self.assertNotEqual(line, self.plant("--fingerprint", "--set", "glitch_at=3"))

    def test_a_failed_run_leaves_a_complete_trace(self):
        last = self.entries("--set", "fail_at=2", "--trace", "run.json", status=1)[-1]
        self.assertEqual((last["path"], last["value"]), ("controller.reading", 2))
        events = json.loads((self.folder / "run.json").read_text())["traceEvents"]
        self.assertEqual([event["args"] for event in events if event["ph"] == "X"][-1], last)

    def test_a_graph_that_cannot_be_written_spares_the_old_one(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        (self.folder / "run.dot").write_text("old")
        self.assertIn("too large", self.plant("--graph", "run.dot", status=1, preexec_fn=limit))
        self.assertEqual((self.folder / "run.dot").read_text(), "old")

    def test_a_write_error_fails_the_run(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        for name in FILES:
            for echoes in (1000, 100_000):  # found on closing, and in mid-run
                with self.subTest(name=name, echoes=echoes):
                    arguments = ["--trace", name, "--set", f"echoes={echoes}"]
                    errors = self.plant(*arguments, status=1, preexec_fn=limit)
                    self.assertEqual(errors.count(f"the trace {name}: file too large"), 1)


if __name__ == "__main__":
    unittest.main()
