"""Runs beacon.c at several resolutions, with its files and the tool."""

import json
import os
import re
import subprocess
import sys
import time
import unittest

from programs import BUILD, IS_WINDOWS, ProgramTest

HERE = BUILD / "tests/resolution"
PROGRAMS = {unit: HERE / f"beacon_in_{unit}" for unit in ("ms", "ns", "ps")}
PROGRAMS |= {"tool": BUILD / "bin/tactus", "mesh": BUILD / "examples/mesh"}
LIBRARY = HERE / ("libbeacon.dll" if IS_WINDOWS else "libbeacon.so")
FINE = ("--set=period=1280ps", "--set=latency=1ps")
LONG = ("--set=period=1000y", "--set=latency=1ms")


class Resolutions(ProgramTest):
    def output(self, name, *arguments):
        self.program = PROGRAMS[name]
        return self.run_program(*arguments)[0]

    def refusal(self, name, *arguments):
        self.program = PROGRAMS[name]
        return self.run_program(*arguments, code=2)[1]

    def text(self, file):
        return (self.folder / file).read_text()

    def test_every_trace_has_true_times(self):
        traces = [f"--trace=t.{kind}" for kind in ("csv", "jsonl", "vcd", "json")]
        for unit, arguments, sent, arrival, microseconds in (
            ("ps", (*FINE, "--until=3ns"), 2560, 2561, 0.003),
            ("ms", ("--until=2.6s",), 2000, 2500, 2.5e6),
        ):
            self.output(unit, *arguments, *traces)
            self.assertTrue(self.text("t.csv").startswith(f"time_{unit},phase,"))
            self.assertRegex(self.text("t.csv"), rf"\n{arrival},0,\d,receive,listener.in,{sent},")
            self.assertEqual(json.loads(self.text("t.jsonl").split()[-1])[f"time_{unit}"], arrival)
            self.assertIn(f"$timescale 1{unit} $end", self.text("t.vcd"))
            self.assertIn(f"\n#{arrival}\n", self.text("t.vcd"))
            slices = [it for it in json.loads(self.text("t.json"))["traceEvents"] if "dur" in it]
            self.assertEqual(slices[-1]["ts"], microseconds)
            self.assertEqual(slices[-1]["args"][f"time_{unit}"], arrival)

    def test_the_tool_takes_the_resolution_of_what_it_reads(self):
        self.output("ps", *FINE, "--until=3ns", "--trace=t.csv", "--trace=t.jsonl")
        self.output("ms", "--until=2s", "--trace=coarse.csv")
        self.assertIn("agree", self.output("tool", "diff", "t.csv", "t.jsonl"))
        for file in ("t.csv", "t.jsonl"):
            self.assertIn(": 1.281 ns, ", self.output("tool", "why", file, "listener", "1281ps"))
        cause = "its resolution is the millisecond, and that of t.csv is the picosecond"
        self.assertIn(cause, self.refusal("tool", "diff", "t.csv", "coarse.csv"))
        self.assertIn("500 ms", self.output("tool", "describe", LIBRARY))

    def test_five_thousand_years_are_traced_saved_and_restored(self):
        whole = self.output("ms", *LONG, "--until=5000y 1s", "--trace=whole.csv")
        self.assertIn("heard 157788000000 s on 7000-02-07T00:00:00,", whole)
        self.output("ms", *LONG, "--until=2500y", "--trace=legs.csv", "--save=half")
        shown = json.loads(self.output("tool", "show", "half"))
        self.assertEqual((shown["resolution"], shown["time"]), (-3, 2500 * 31557600000))
        rest = self.output("ms", "--restore=half", "--until=5000y 1s", "--trace=legs.csv")
        self.assertEqual(rest, whole)
        self.assertEqual(self.text("legs.csv"), self.text("whole.csv"))
        self.assertIn("\n157788000000001,", self.text("whole.csv"))
        self.assertIn(
            "157788000000 s, ", self.output("tool", "why", "whole.csv", "beacon", "5000y")
        )
        self.assertIn("over 292 years away", self.refusal("ns", "--restore=half", "--until=1s"))
        self.program = PROGRAMS["ms"]
        errors = self.run_program(*LONG, "--until=5000y", "--trace=t.pftrace", code=1)[1]
        self.assertIn("after 9223372036.854 s: trace to .csv", errors)

    def test_five_thousand_years_are_right_in_the_other_files(self):
        files = ("--trace=t.jsonl", "--trace=t.vcd", "--series=s.csv", "--record=r")
        settings = (*LONG, "--set=statistics=1", "--until=5000y 1s")
        recorded = self.output("ms", *settings, *files, "--every=2500y")
        last = json.loads(self.text("t.jsonl").split()[-1])
        self.assertEqual(last["time_ms"], 157788000000001)
        self.assertIn("\n#157788000000001\n", self.text("t.vcd"))
        ends = [float(row.split(",")[0]) for row in self.text("s.csv").split()[1:]]
        self.assertEqual(ends, [78894000000, 157788000000, 157788000001])
        self.assertEqual(self.output("ms", *LONG, "--set=statistics=1", "--replay=r"), recorded)
        errors = self.run_program(*settings, "--trace=t.json", code=1)[1]
        self.assertIn("after 8640000 s: trace to", errors)

    def test_a_checkpoint_is_converted_where_that_is_exact(self):
        settings = ("--set=statistics=true", "--set=hz=4", "--fault=delay listener.in by=1s")
        for first in ("ms", "ns", "ps"):
            self.output(first, *settings, "--until=400.25s", "--save=c")
            for second in ("ms", "ns", "ps"):
                with self.subTest(first=first, second=second):
                    resumed = self.output(second, "--restore=c", "--until=600s")
                    self.assertIn("for ever", resumed)
                    self.assertEqual(resumed, self.output(second, *settings, "--until=600s"))

    def test_a_rate_goes_on_at_its_true_times(self):
        self.output("ms", "--set=hz=3", "--until=1.1s", "--save=c")
        self.output("ps", "--restore=c", "--until=1.2s", "--save=d")
        self.output("ps", "--restore=d", "--until=2s", "--trace=t.csv")
        self.assertIn("\n1333333333333,", self.text("t.csv"))
        self.assertIn("not a whole number of milliseconds", self.refusal("ms", "--restore=d"))

    def test_any_other_checkpoint_is_refused(self):
        self.output("ps", "--until=1s 1ps", "--save=c")
        self.assertIn(
            "its resolution is the picosecond, and this program's is the nanosecond: "
            "1.000000000001 s is not a whole number of nanoseconds",
            self.refusal("ns", "--restore=c", "--until=2s"),
        )
        self.output("ms", "--set=bare=5", "--until=1s", "--save=c")
        self.assertIn("bare is an int64_t", self.refusal("ns", "--restore=c", "--until=2s"))

    def test_a_trace_is_not_carried_on_in_another_unit(self):
        self.output("ms", "--until=2s", "--trace=t.jsonl", "--save=c")
        before = self.text("t.jsonl")
        self.assertIn("t.jsonl", self.refusal("ns", "--restore=c", "--until=3s", "--trace=t.jsonl"))
        self.assertEqual(self.text("t.jsonl"), before)

    def test_a_recording_is_converted_or_refused(self):
        for first, second in (("ms", "ps"), ("ps", "ms")):
            fault = "--fault=delay listener.in by=1s"
            recorded = self.output(first, fault, "--until=9s", "--record=r")
            self.assertEqual(self.output(second, fault, "--replay=r"), recorded)
        self.output("ps", "--until=1s 1ps", "--record=r")
        self.program = PROGRAMS["ns"]
        errors = self.start("--replay=r").communicate()[1]
        self.assertIn("its resolution is the picosecond, and this program's is the nano", errors)

    def test_typed_times_that_need_another_resolution_are_refused(self):
        for unit, argument, cause in (
            ("ns", FINE[0], "it needs TAC_RESOLUTION=TAC_PICOSECOND"),
            ("ms", "--fault=delay listener.in by=20us", "it needs TAC_RESOLUTION=TAC_MICROSECOND"),
            ("ps", "--until=1y", "longer than 106 days, and needs a coarser TAC_RESOLUTION"),
        ):
            self.assertIn(cause, self.refusal(unit, argument))

    def test_the_wall_clock_has_its_own_unit(self):
        for unit in ("ms", "ps"):
            start = time.monotonic()
            self.output(unit, "--real-time=10", "--until=2s", "--tolerance=10us", "--watchdog=1y")
            self.assertGreaterEqual(time.monotonic() - start, 0.2)

    def test_a_series_is_in_seconds(self):
        for unit in ("ms", "ns", "ps"):
            self.output(unit, "--set=statistics=1", "--until=4s", "--every=2s", f"--series={unit}")
        self.assertEqual(self.text("ms"), self.text("ns"))
        self.assertEqual(self.text("ps"), self.text("ns"))

    def test_the_mesh_agrees_with_theory_on_any_threads(self):
        one, two = (self.output("mesh", "--until=2us", f"--threads={n}") for n in (1, 2))
        self.assertEqual(one, two)
        self.assertAlmostEqual(float(re.search(r"(\S+) hops", one)[1]), 5.25, delta=0.06)
        self.assertAlmostEqual(float(re.search(r"busy (\S+)", one)[1]), 0.6, delta=0.02)

    @unittest.skipUnless((BUILD / "python/tactus").exists(), "the package was left out")
    def test_python_takes_a_resolution_on_import(self):
        code = f"""if True:
            import tactus
            sim = tactus.Simulation()
            sim.load({str(LIBRARY)!r})
            sim.add_bench("Signals", period="1280ps", latency="1ps")
            watch = sim.watch("beacon.out")
            sim.run_until("3ns")
            print(sim.now, watch.to_pandas().index.tolist())
            tactus.Time(seconds=1.5e-12)
        """

        def run(resolution):
            env = os.environ | {"PYTHONPATH": BUILD / "python", "TACTUS_RESOLUTION": resolution}
            command = [sys.executable, "-B", "-c", code]
            return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

        done = run("ps")
        self.assertEqual(done.stdout, "3 ns [1.28e-09, 2.56e-09]\n", done.stderr)
        self.assertIn("it needs TACTUS_RESOLUTION=fs", done.stderr)
        self.assertIn("is the picosecond, and this program's is the nanosecond", run("").stderr)


if __name__ == "__main__":
    unittest.main()
