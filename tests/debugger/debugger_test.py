"""Looks into patient.c, with and without gdb: debugger_test.py PROGRAM GDB"""

import subprocess
import sys
import unittest
from pathlib import Path

PROGRAM, GDB = sys.argv[1:]
PRINTERS = Path(__file__).resolve().parents[2] / "share/tactus-gdb.py"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def debug(time, *commands):
    """Returns the values that the commands print, once the program has stopped at that time."""
    script = [word for command in ("run", *commands) for word in ("-ex", command)]
    done = run(GDB, "-nx", "-batch", "-x", PRINTERS, *script, "--args", PROGRAM, "--break-at", time)
    assert "SIGTRAP" in done.stdout, done.stdout + done.stderr
    assert "Python Exception" not in done.stderr, done.stderr
    return [line.split(" = ", 1)[1] for line in done.stdout.splitlines() if line.startswith("$")]


class Debugging(unittest.TestCase):
    def test_a_model_shows_its_own_members(self):
        model, time, path, text = debug(
            "1.2s",
            "tbreak Pump_on_tick",
            "continue",
            "print *self",
            "print $tac_now(self)",
            "print $tac_path(self)",
            "tbreak Pump_on_in",
            "continue",
            "print text",
        )
        self.assertEqual(
            model,
            "a at 1.5 s = {gains = {p = 2, i = 0}, tick = <input of void>, "
            "in = <input of tac_bytes>, one = <output of tac_bytes, to b>, "
            "many = <output of tac_bytes, 2 connections>, "
            "none = <output of tac_bytes, no connection of its own>, "
            "ticks = <observable of int, no connection of its own, value = 2>, "
            "gain = <replier of void -> double>, period = 500 ms}",
        )
        self.assertEqual((time, path, text), ("1.5 s", '"a"', '"hello"'))

    def test_a_breakpoint_can_ask_for_the_path_and_the_time(self):
        condition = '$_streq($tac_path(self), "b") && $tac_now(self) > 5e9'
        commands = f"break Pump_on_tick if {condition}", "continue", "print $tac_now(self)"
        self.assertEqual(debug("0", *commands), ["8 s"])

    def test_with_no_debugger_the_run_goes_on(self):
        for time, where in {"4s": "4 s, before b.tick", "0": "0 s, before the init of a"}.items():
            done = run(PROGRAM, "--break-at", time)
            self.assertEqual((done.returncode, done.stderr), (0, f"patient: break at {where}\n"))

    def test_a_bad_time_is_refused(self):
        done = run(PROGRAM, "--break-at", "-1s")
        self.assertEqual(done.returncode, 2)
        self.assertIn("before the start", done.stderr)

    def test_the_list_marks_what_is_unconnected(self):
        lines = run(PROGRAM, "--list").stdout.splitlines()
        ports = [line.split() for line in lines if line.startswith(" ")]
        connected = [words[1] for words in ports if words[-1] != "(unconnected)"]
        self.assertEqual(connected, ["a.in:", "a.one:", "a.many:", "b.in:"])
        self.assertEqual(len(ports), 14)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
