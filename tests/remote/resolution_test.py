"""A served program of another resolution: the protocol still counts seconds and nanoseconds."""

import unittest

from nexosim import exceptions as errors
from nexosim.time import Duration, MonotonicTime
from served import Served, milliseconds

START = MonotonicTime(1_000_000_000, 5)


class Picoseconds(Served):
    program = "BEACON_IN_PS"
    unfit = Duration(200 * 86400), "over 106 days"

    def test_times_are_true(self):
        self.start(None, START)
        self.assertEqual(self.sim.step(), START + Duration(1))
        self.assertEqual(self.sim.step_until(milliseconds(250)), START + milliseconds(1250))
        self.assertEqual(self.sim.step_until(START + Duration(7)), START + Duration(7))

    def test_a_deadline_that_the_resolution_cannot_hold_is_refused(self):
        self.start()
        deadline, cause = self.unfit
        self.refused(errors.InvalidDeadlineError, cause, self.sim.step_until, deadline)


class Milliseconds(Picoseconds):
    program = "BEACON_IN_MS"
    unfit = Duration(0, 1_500_000), "it needs TAC_RESOLUTION=TAC_MICROSECOND"


if __name__ == "__main__":
    unittest.main()
