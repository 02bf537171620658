"""A crash on a worker has no handler to name, so it names the computation."""

import os
import signal
import unittest

from programs import BUILD, IS_WINDOWS, ProgramTest


class Crash(ProgramTest):
    program = BUILD / "tests/computed/crasher"

    def test_the_computation_is_named(self):
        ours = dict.fromkeys(("ASAN_OPTIONS", "TSAN_OPTIONS"), "handle_abort=0")
        ours["TSAN_OPTIONS"] += ":report_signal_unsafe=0:report_thread_leaks=0"
        code = 3 if IS_WINDOWS else -signal.SIGABRT
        _, errors = self.run_program(
            "--threads=2", "--always-share", code=code, env=os.environ | ours
        )
        self.assertIn("crasher: the computation give_up crashed (Aborted)", errors)


if __name__ == "__main__":
    unittest.main()
