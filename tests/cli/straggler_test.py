"""A run ends with its first error, whatever an island that has run ahead of it meets."""

import os
import unittest

from programs import BUILD, ProgramTest


class Straggler(ProgramTest):
    program = BUILD / "tests/cli/straggler"

    def assert_first_error(self, *arguments):
        ours = dict.fromkeys(("ASAN_OPTIONS", "TSAN_OPTIONS"), "handle_abort=0")
        ours["TSAN_OPTIONS"] += ":report_signal_unsafe=0:report_thread_leaks=0"
        arguments = ("--threads=2", "--always-share", "--log=warning", *arguments)
        said = "".join(self.run_program(*arguments, code=1, env=os.environ | ours))
        self.assertEqual(
            said.splitlines(),
            [
                "[10.5 s] warning failing: last words",
                "straggler: at 10.5 s in failing: limit exceeded",
            ],
        )

    def test_a_handler_that_is_stuck(self):
        self.assert_first_error()

    def test_a_handler_that_crashes(self):
        self.assert_first_error("--set=aborts=true")

    def test_a_crash_before_the_other_island_has_come_to_its_failure(self):
        self.assert_first_error("--set=aborts=true", "--set=is_slow=true")


if __name__ == "__main__":
    unittest.main()
