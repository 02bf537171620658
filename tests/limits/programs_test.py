"""Limits of the standard command line, and of the `tactus` tool."""

import os
import subprocess
import unittest

from programs import BUILD, ProgramTest

MIB = 1 << 20
TOOL = BUILD / "bin/tactus"


class CommandLine(ProgramTest):
    def test_the_size_of_a_parameter_file(self):
        last = b"gain = 7"
        lines = b"size = 5\n" * 100_000
        (self.folder / "full").write_bytes(lines.ljust(MIB - len(last)) + last)
        self.assertEqual(self.results("--set-file", "full")["gain"], "7")
        (self.folder / "over").write_bytes(lines.ljust(MIB + 1 - len(last)) + last)
        self.assert_refused(["--set-file", "over"], "over: it is larger than the limit of 1 MiB")

    def test_the_count_of_threads(self):
        self.assertEqual(self.results("--threads=256")["ticks"], "10")
        self.assert_refused(["--threads=257"], "257 is not from 1 to 256")

    def test_the_count_of_sweeps(self):
        fixed = ["period=1s", "fails_at=0s", "gain=1", "size=1", "is_loud=on", "mood=calm"]
        sweeps = [f"--sweep={sweep}" for sweep in [*fixed, "limit=1", "label=a,b"]]
        self.run_program(*sweeps, "--csv=runs.csv")
        rows = (self.folder / "runs.csv").read_text().splitlines()
        self.assertEqual([row.split(",")[7] for row in rows], ["label", "a", "b"])
        self.assert_refused([*sweeps, "--sweep=note=a"], "--sweep can be given at most 8 times")

    def peak_bytes(self, *arguments):
        process = self.start(*arguments, stdout=subprocess.DEVNULL, stderr=None)
        _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss * 1024

    def test_a_finished_run_takes_little_memory(self):
        """Whether the heap fragments depends on how it is laid out, which a parameter shifts."""
        allowed = self.peak_bytes("--runs=1") + 10_000 * 1000
        for length in (1, 20):
            for size in (1, 30, 100, 300, 1000):
                settings = [f"--set=label={'x' * length}", f"--set=note={'x' * size}"]
                self.assertLess(self.peak_bytes("--runs=10000", "--threads=1", *settings), allowed)

    @unittest.skipUnless(TOOL.exists(), "traces are not built")
    def test_the_count_of_patterns(self):
        options = ["--trace=run.csv", *["--trace-path=*"] * 31, "--trace-path=!counter"]
        self.run_program(*options)
        trace = (self.folder / "run.csv").read_text()
        self.assertIn("ticker.tick", trace)
        self.assertNotIn("counter.in", trace)
        self.assert_refused([*options, "--trace-path=*"], "32 times at most")


HEADER = "time_ns,phase,round,kind,path,value,replies,id,cause\n"


def row(value):
    return f"0,0,0,receive,a.in,{value},,1,host"


def json_line(value):
    members = '"time_ns":0,"phase":0,"round":0,"kind":"receive","path":"a.in","id":1,"cause":"host"'
    return f'{{{members},"value":{value}}}'


def nested(depth):
    return "[" * depth + "1" + "]" * depth


@unittest.skipUnless(TOOL.exists(), "the tool is not built")
class Tool(ProgramTest):
    program = TOOL

    def try_edge(self, edge, past, cause):
        (self.folder / "edge").write_text(edge)
        self.assertIn("a.in received", self.run_program("why", "edge", "a.in", "0s")[0])
        (self.folder / "past").write_text(past)
        self.assert_refused(["why", "past", "a.in", "0s"], cause)

    def test_the_length_of_a_line(self):
        longest = HEADER + row(1).rjust(64 * MIB)
        self.try_edge(longest, longest + " ", "past:2: a line may have 64 MiB at most")

    def test_the_depth_of_a_value_in_csv(self):
        edge, past = (HEADER + row(nested(depth)) for depth in (256, 257))
        self.try_edge(edge, past, "past:2: a value is nested over 256 deep")

    def test_the_depth_of_a_line_of_json(self):
        edge, past = (json_line(nested(depth - 1)) for depth in (256, 257))
        self.try_edge(edge, past, "past:1: the line is nested over 256 deep")

    def test_the_lines_above_a_header(self):
        edge, past = ("A title\n" * count + HEADER + row(1) for count in (20, 21))
        self.try_edge(edge, past, "no CSV header so far has time_ns")


if __name__ == "__main__":
    unittest.main()
