"""The basic options, parameters, exit codes, signals and progress."""

import contextlib
import os
import pty
import select
import signal
import unittest
from pathlib import Path

from programs import IS_WINDOWS, ProgramTest

FOR_EVER = ("--until", "100000d", "--set", "period=1us", "--log", "info")


class Options(ProgramTest):
    def test_help_gives_parameters_and_options_with_their_defaults(self):
        output, _ = self.run_program("--no-such-option", "--help")
        for part in ("Counts ticks.", "until 10 s", "period=1 s", "gain=0.5", "calm, brisk"):
            self.assertIn(part, output)
        self.assertRegex(output, r"--listen ADDRESS .*\(default: nowhere\)")
        self.assertLessEqual(max(map(len, output.splitlines())), 100)
        self.assertEqual(self.run_program("-h")[0], output)

    def test_until(self):
        self.assertEqual(self.results()["counted"], "10")
        self.assertEqual(self.results("--until", "1m30s")["counted"], "90")
        self.assertEqual(self.results("--until=2.5 S")["now"], "2500000000")
        self.assertEqual(self.results("--until", "0")["counted"], "0")

    def test_threads(self):
        self.assertEqual(self.results("--threads", "1")["threads"], "1")
        shared = self.results("--threads", "7", "--always-share")
        self.assertEqual((shared["threads"], shared["counted"]), ("7", "10"))

    def test_options_of_the_programs_own(self):
        self.assertEqual(self.results()["listen"], "nowhere")
        given = self.results("--listen", "here:1", "--show-date")
        self.assertEqual((given["listen"], given["date"]), ("here:1", "2030-01-01T00:00:10"))

    def test_an_option_of_the_program_hides_a_standard_one(self):
        self.assertEqual(self.results("--every", "3")["every"], "3")
        self.assertEqual(self.run_program("--help")[0].count("--every"), 1)
        self.assert_refused(["--series", "s.csv", "--every", "3"], "--series needs --every")

    def test_log(self):
        self.assertEqual(self.run_program("--log", "INFO")[1], "[0 s] info ticker: started\n")

    def test_list(self):
        lines = [" ".join(line.split()) for line in self.run_program("--list")[0].splitlines()]
        self.assertEqual(lines[:2], ["ticker: Ticker", "input ticker.tick: void (unconnected)"])
        self.assertEqual(len(lines), 5)

    def test_mistakes_exit_with_2(self):
        for line, cause in {
            "--untli 3s": "did you mean --until?",
            "-until 3s": "did you mean --until?",
            "--thr=2": "did you mean --threads?",
            "--gain 2": "did you mean --set gain=VALUE?",
            "gain=2": "did you mean --set gain=2?",
            "90s": "did you mean --until 90s?",
            "list": "did you mean --list?",
            "--real-time 10": "did you mean --real-time=10?",
            "--set gain 2": 'unexpected "2"; --set takes one NAME=VALUE',
            "--fault drop ticker.tick": "--fault takes one FAULT, which needs quotes",
            "--set seed=1": "not a parameter, but an option: --seed",
            "--csv -": "write /dev/stdout",
            "--record /dev/stdout": "is standard output, where printing would spoil it",
            "--graph wiring.SVG": "draw it with dot -Tsvg",
            "--lag": "--lag needs --real-time",
            "--xyzzy": "--help lists the options",
            "--": 'unknown option "--"',
            "--until": "--until needs a value: --until TIME",
            "--until --list": "--until needs a value",
            "--until 90": "unit",
            "--until -1s": "before the start",
            "--threads 0": "not from 1 to 256",
            "--threads two": '"two" is not an integer',
            "--always-share=no": "takes no value",
            "--log loud": "debug",
            "--profile --list": "cannot be used with",
            "--listen " + "x" * 40: "longer than 31 bytes",
            "--graph a --graph b": "only once",
        }.items():
            self.assert_refused(line.split(), cause)

    def test_an_option_whose_library_was_left_out(self):
        self.program = self.program.with_name("lacking")
        self.assert_refused(["--check"], "--check needs the library tactus_trace, which was left")

    def test_a_failed_run_exits_with_1(self):
        self.assert_refused(["--set", "fails_at=3s"], "at 3 s in ticker: worn out", code=1)


class Parameters(ProgramTest):
    def from_file(self, content, *more):
        (self.folder / "p").write_bytes(content)
        return self.results(*more, "--set-file", "p")

    def test_each_kind(self):
        values = "period=2s gain=1e-3 size=255 IS-LOUD=yes mood=Brisk limit=7 label=a=b note=four"
        found = self.results(*(f"--set={value}" for value in values.split()))
        wanted = {"counted": "5", "gain": "0.001", "size": "255", "is_loud": "1", "mood": "1"}
        wanted |= {"limit": "7", "label": "a=b", "note": "4"}
        self.assertEqual({name: found[name] for name in wanted}, wanted)

    def test_bad_values(self):
        for value, cause in {
            "gian=1": "did you mean gain?",
            "weather=1": "--help lists them",
            "gain": "not name=value",
            "gain=": "gain: ",
            "gain=1,5": '"1,5" is not a number',
            "gain=NaN": "not a number",
            "gain=\fnan": "not a number",
            "gain=-1": "gain must not be negative",
            "size=256": "255",
            "mood=sad": "brisk",
        }.items():
            self.assert_refused(["--set", value], cause)

    def test_a_file_as_people_save_it(self):
        clean = self.from_file(b"gain=2\nlabel=a b\nis_loud=true\n")
        self.assertEqual((clean["gain"], clean["label"], clean["is_loud"]), ("2", "a b", "1"))
        for content in (
            b"\xef\xbb\xbfgain=2\r\nlabel=a b\r\nis_loud=true",
            "gain\xa0=\xa02\nlabel=a b\xa0\n\xa0\nis_loud=true".encode(),
            b"gain=2\rlabel=a b\ris_loud=true\r",
            b"# A study\n\n  GAIN\t= 2.0  # twice\n \nlabel = 'a b' # quoted\nIs Loud = On \n",
            b'gain=1\ngain="2"\nlabel="a b"\nis-loud=1\n',
        ):
            self.assertEqual(self.from_file(content), clean)
        self.assertEqual(self.from_file(b"label=a#1\n")["label"], "a#1")

    def test_set_overrides_a_file(self):
        self.assertEqual(self.from_file(b"gain=2", "--set", "gain=3")["gain"], "3")

    def test_a_bad_file_is_refused_with_the_line(self):
        for content, cause in {
            b"gain=1\r\n\r\nsize=big\r\n": "p: line 3: size:",
            b"gain: 1": 'line 1: "gain: 1" is not name = value',
            b'label="open': "quotes",
            b"\x1b[2J=1": '"?[2J"',
            "gain=1".encode("utf-16"): "UTF-16",
            "# café\nlabel=café".encode("cp1252"): "line 2: its value is not UTF-8",
            b"\n" * (1 << 20) + b"\n": "1 MiB",
        }.items():
            (self.folder / "p").write_bytes(content)
            self.assert_refused(["--set-file", "p"], cause)
        self.assert_refused(["--set-file", "absent"], "cannot read absent: no such file")
        self.assert_refused(["--set-file", "."], "directory")


class Output(ProgramTest):
    def test_an_input_is_never_overwritten(self):
        original = self.folder / "p"
        original.write_text("gain=2")
        (self.folder / "soft").symlink_to("p")
        os.link(original, self.folder / "hard")
        for name in ("p", "./p", str(original), "soft", "hard"):
            self.assert_refused(["--graph", name, "--set-file", "p"], "the same file")
        self.assertEqual(original.read_text(), "gain=2")

    def test_a_missing_folder_is_refused_before_the_run(self):
        self.assert_refused(["--graph", "absent/a.dot"], "cannot write absent/a.dot")

    def test_a_full_disk_is_an_error(self):
        self.assert_refused(["--graph", "/dev/full"], "no space left", code=1)
        with Path("/dev/full").open("w") as full:
            self.assertIn("No space left", self.run_program(code=1, stdout=full)[1])
            self.run_program("--log", "info", code=1, stderr=full)

    def test_a_closed_pipe_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        cause = "cannot write to standard output" if IS_WINDOWS else "Broken pipe"
        self.assertIn(cause, self.run_program("--list", code=1, stdout=writer)[1])


class LongRuns(ProgramTest):
    def test_a_signal_stops_it_after_a_whole_instant(self):
        for number in [signal.SIGINT] if IS_WINDOWS else [signal.SIGINT, signal.SIGTERM]:
            process = self.start(*FOR_EVER)
            self.assertIn("started", process.stderr.readline())
            process.send_signal(number)
            process.send_signal(number)
            output, errors = process.communicate(timeout=60)
            self.assertEqual(process.returncode, 128 + number)
            self.assertRegex(errors, r"^sample: interrupted at .*s\n$")
            results = dict(line.split("=") for line in output.splitlines())
            self.assertEqual(results["counted"], results["ticks"])
            self.assertEqual(int(results["now"]), 1000 * int(results["ticks"]))

    def test_only_a_terminal_shows_progress(self):
        piped = self.start(*FOR_EVER)
        terminal, slave = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = self.start(*FOR_EVER, stderr=slave, env=os.environ | {"TERM": "xterm"})
        os.close(slave)
        shown = b""
        while shown.count(b" of 273.8 y simulated") < 3:
            self.assertTrue(select.select([terminal], [], [], 60)[0], shown)
            shown += os.read(terminal, 1000)
        for each in (process, piped):
            each.terminate()
        self.assertNotIn("simulated", piped.communicate(timeout=60)[1])
        process.communicate(timeout=60)
        with contextlib.suppress(OSError):
            while more := os.read(terminal, 1000):
                shown += more
        self.assertRegex(shown, rb"  0%  (?!0\.0 us)[0-9.]+ \w+ of")
        self.assertRegex(shown, rb"\r\x1b\[Ksample: interrupted at [^\n]*\n$")


if __name__ == "__main__":
    unittest.main()
