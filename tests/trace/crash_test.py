"""What is left when a handler crashes."""

import json
import os
import resource
import signal
import unittest

from plant import PlantTest

THREADS = (["--threads=1"], ["--threads=2"], ["--threads=4", "--always-share"])
TRACES = ["--trace=run.jsonl", "--trace=run.json"]
# Sanitizers would handle these themselves.
OURS = (
    "detect_leaks=0:report_thread_leaks=0:"
    "handle_segv=0:handle_abort=0:detect_stack_use_after_return=0:use_sigaltstack=0"
)
if os.environ["FALLING"].endswith(".exe"):  # Wine gives the low byte of an exception's code
    ABORTED, FAULTED, OVERFLOWED, OVERFLOW = 3, 0x05, 0xFD, "(Stack overflow)"
else:
    ABORTED, FAULTED, OVERFLOWED = -signal.SIGABRT, -signal.SIGSEGV, -signal.SIGSEGV
    OVERFLOW = "(Segmentation fault)"


def limit():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_STACK, (4 << 20, 4 << 20))


class Crash(PlantTest):
    def fall(self, *arguments, status):
        sanitizers = dict.fromkeys(("ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"), OURS)
        options = {"env": os.environ | sanitizers, "preexec_fn": limit}
        return self.call(os.environ["FALLING"], *arguments, status=status, **options)

    def lines(self):
        return (self.folder / "run.jsonl").read_text().splitlines()

    def crash(self, how, status, *arguments):
        """Returns the trace, which is the start of that of a run with no crash."""
        self.fall(*TRACES, *arguments, status=0)
        whole = self.lines()
        errors = self.fall(*TRACES, *arguments, "--set", f"how={how}", status=status)
        self.assertIn("at 3 s in clock[0]: the handler crashed", errors)
        lines = self.lines()
        self.assertEqual(lines, whole[: len(lines)])
        events = json.loads((self.folder / "run.json").read_text())["traceEvents"]
        self.assertEqual(sum(event["ph"] == "X" for event in events), len(lines))
        return [json.loads(line) for line in lines]

    def test_the_trace_ends_with_the_delivery_that_crashed(self):
        for how, status in [
            ("ABORT", ABORTED),
            ("BAD_ADDRESS", FAULTED),
            ("RECURSION", OVERFLOWED),
            ("EXIT", 3),
        ]:
            for threads in THREADS:
                with self.subTest(how=how, threads=threads):
                    last = self.crash(how, status, *threads)[-1]
                    self.assertEqual((last["time_ns"], last["path"]), (3 * 10**9, "clock[0].tick"))

    def test_islands_are_traced_as_far_as_all_had_come(self):
        for threads in THREADS:
            with self.subTest(threads):
                self.assertTrue(self.crash("ABORT", ABORTED, "--set=clocks=4", *threads))

    def test_a_study_names_the_model_too(self):
        errors = self.fall("--runs=4", "--threads=2", "--set=how=RECURSION", status=OVERFLOWED)
        self.assertIn("at 3 s in clock[0]: the handler crashed " + OVERFLOW, errors)


if __name__ == "__main__":
    unittest.main()
