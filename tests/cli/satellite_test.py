"""The satellite against what physics says, and with the options that need it described."""

import json
import math
import re
import signal
import unittest

from programs import SATELLITE, ProgramTest
from seeing_test import draw, texts


class Satellite(ProgramTest):
    program = SATELLITE

    def test_the_graph(self):
        graph = draw(self)
        clusters = {item["label"]: item for item in graph["objects"] if "nodes" in item}
        power = [texts(graph["objects"][i])[0] for i in clusters["power: Power"]["nodes"]]
        self.assertEqual(power, ["array", "battery"])
        self.assertIn(clusters["power: Power"]["_gvid"], clusters["sat: Satellite"]["subgraphs"])
        labels = [texts(edge) for edge in graph["edges"]]
        self.assertIn(["fix → facing", "via cosine_to_sun"], labels)
        self.assertIn(["downlink → receive", "after 5 ms"], labels)

    def test_it_keeps_the_promise(self):
        self.assertIn("agree up to 1200 s", self.run_program("--check", "--until", "20m")[0])

    def test_any_number_of_threads_gives_the_same(self):
        run = ("--until", "200s", "--fingerprint")
        alone = self.run_program(*run, "--threads", "1")
        self.assertEqual(self.run_program(*run, "--threads", "3", "--always-share"), alone)

    def test_too_little_power(self):
        weak = ("--set=array_power=0", "--set=battery_capacity=2")
        _, errors = self.run_program(*weak, code=1)
        # 24 W take 2 Wh from 70% to 30% in 120 s.
        self.assertRegex(errors, r"\[1[24]0 s\] warning sat.computer: entering safe mode")
        self.assertIn("sat.power.battery: the battery is flat", errors)
        self.assert_refused(["--set", "altitude=50"], "altitude must be from 200 to 2000 km")

    def test_an_interrupted_trace_is_whole(self):
        process = self.start(
            "--until=1000d", "--log=info", "--trace=t.json", "--trace-path=station"
        )
        self.assertIn("pass 1 begins", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
        self.assertEqual(process.returncode, 130)
        self.assertGreater(
            len(json.loads((self.folder / "t.json").read_text())["traceEvents"]), 100
        )

    def test_two_outputs_cannot_share_a_new_file(self):
        self.assert_refused(["--graph", "a.csv", "--trace", "./a.csv"], "the same file")

    def test_two_revolutions(self):
        output, log = self.run_program("--until", "7600s", "--log", "info")
        first, second = map(int, re.findall(r"\[(\d+) s\] info orbit: an eclipse begins", log))
        self.assertAlmostEqual(second - first, math.tau * math.sqrt(6928**3 / 398600), delta=5)
        self.assertRegex(output, r"passes: 1\npackets: [1-9]\d+ received, 0 lost")
        self.assertNotIn("warning", log)


if __name__ == "__main__":
    unittest.main()
