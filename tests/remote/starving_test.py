"""Refuses each allocation of espresso_server in turn, while a client brews a cup.

The client must get the usual answers or else an error, and the server must neither crash nor leak.
"""

import os
import subprocess
import tempfile
import unittest

import famine
import grpc
import nexosim
from nexosim.time import Duration
from served import PATIENCE


def brew(sim):
    sim.build(1e-3)
    sim.init()
    sim.process_event("brew_time", Duration(20))
    sim.cancel_event(sim.schedule_event(Duration(2), "tank_fill", 1e-3, with_key=True))
    sim.schedule_event(Duration(1), "brew_cmd")
    sim.step_until(Duration(5))
    saved = sim.save()
    sim.build(1e-3)
    sim.restore(saved)
    answers = [sim.step(), sim.try_read_events("flow_rate"), sim.process_query("test_pump", "On")]
    sim.terminate()
    return answers


def serve_a_brew(plan):
    """Returns the answers or the client's error, the server's exit code, and its complaints."""
    with tempfile.TemporaryDirectory() as folder:
        address = f"unix:{folder}/socket"
        server = subprocess.Popen(
            [os.environ["STARVED_SERVER"], "--serve", address, "--threads", "1"],
            env=famine.environment(plan),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        outcome = None
        try:
            if server.stdout.readline():
                with nexosim.Simulation(address) as sim:
                    outcome = brew(sim)
        except (nexosim.exceptions.SimulationError, grpc.RpcError) as error:
            outcome = error
        finally:
            if outcome is not None:
                server.terminate()
        complaints = server.communicate(timeout=PATIENCE)[1]
        return outcome, server.returncode, complaints


class StarvingTest(unittest.TestCase):
    def test_each_allocation_may_be_refused(self):
        fed, code, complaints = serve_a_brew(famine.PLENTY)
        self.assertEqual((type(fed), code), (list, 0), fed)
        errors = 0
        for plan in famine.plans(complaints):
            with self.subTest(plan):
                errors += self.assert_ends_well(*serve_a_brew(plan), fed)
        self.assertGreater(errors, 0)

    def assert_ends_well(self, outcome, code, complaints, fed):
        """Returns whether there was an error. With no memory for one, a connection is dropped."""
        self.assertEqual(code, 1 if outcome is None else 0, complaints)
        if outcome is None:
            self.assertIn("memory", complaints)
        elif isinstance(outcome, nexosim.exceptions.SimulationError):
            self.assertIn("memory", str(outcome))
        elif not isinstance(outcome, grpc.RpcError):
            self.assertEqual(outcome, fed)
        return outcome != fed


if __name__ == "__main__":
    unittest.main()
