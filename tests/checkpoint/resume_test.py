"""A restore goes on with the run that was saved: resume_test.py AMPLIFIER [TOOL]"""

import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

AMPLIFIER, *TOOL = sys.argv[1:]
del sys.argv[1:]
KEPT = Path(__file__).resolve().parent / "version-1"
DROP = "--fault 'drop amp.out p=0.5'"


class Folder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.run_program("--until 5s --save plain")

    def run_program(self, options, code=0, program=AMPLIFIER):
        command = [program, *shlex.split(options)]
        done = subprocess.run(
            command, cwd=self.folder, input="", capture_output=True, text=True, timeout=60
        )
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stdout, done.stderr


class Resuming(Folder):
    def test_parameters_and_faults_are_kept_over_several_legs(self):
        given = f"--set power=3 --set gain=2 --set period=250ms {DROP}"
        self.run_program(f"{given} --until 3s --save leg")
        self.run_program("--restore leg --until 6s --save leg")
        self.assertEqual(self.run_program("--restore leg"), self.run_program(given))
        self.assertEqual(self.run_program(f"--restore leg {given}"), self.run_program(given))

    def test_the_seed_is_kept_for_building_too_whatever_the_program_has(self):
        for streams in ("", "--seed 0", "--seed 1", "--replication 2"):
            with self.subTest(streams):
                given = f"--set is_drawn=yes {DROP} {streams}"
                self.run_program(f"{given} --until 2s --save leg")
                self.assertEqual(self.run_program("--restore leg"), self.run_program(given))

    def test_a_changed_parameter_takes_effect_and_is_told(self):
        output, errors = self.run_program("--restore plain --set power=10")
        self.assertIn("power=10 sum=65\n", output)
        self.assertEqual(errors, "amplifier: power was 1, and is now 10\n")

    def test_a_parameter_is_tried_on_a_bench_that_schedules_for_several_models(self):
        self.run_program("--set is_twinned=yes --until 5s --save twins")
        self.assertIn("power=10 sum=65\n", self.run_program("--restore twins --set power=10")[0])

    def test_an_event_that_is_past_either_way_may_move(self):
        self.run_program("--restore plain --set fails_at=3s")

    def test_a_parameter_that_would_not_take_effect_is_refused(self):
        for name, value, place in (
            ("gain", "5", "amp.gain"),
            ("bias", "5", "amp.half_bias"),
            ("limit", "5", "amp.rating[0]"),
            ("period", "2s", "what is pending for amp"),
            ("fails_at", "8s", "what is pending for amp"),
            ("blinking", "1s", "the period of amp.blink"),
            ("is_twinned", "yes", "twin"),
        ):
            with self.subTest(name):
                options = f"--restore plain --set power=2 --set {name}={value}"
                output, errors = self.run_program(options, 2)
                self.assertIn(
                    f"another {name} would not take effect, since it sets {place},", errors
                )
                self.assertEqual(output, "")
                _, errors = self.run_program(f"{options} --allow-changes")
                self.assertIn(f"{name} sets {place}", errors)

    def test_a_member_that_a_later_period_may_come_from_is_refused(self):
        self.run_program("--set rpm=50 --set spins=yes --until 5s --save spinning")
        for setting, member, port in (
            ("rpm=90", "fan.rpm", "fan.spin"),
            ("fan.rpm=90", "fan.rpm", "fan.spin"),
            ("amp.blinking=7", "amp.blinking", "amp.blink"),
        ):
            with self.subTest(setting):
                options = f"--restore spinning --set {setting}"
                _, errors = self.run_program(options, 2)
                self.assertRegex(errors, f"another {member} might not .* the period of {port},")
                _, errors = self.run_program(f"{options} --allow-changes")
                self.assertIn(f"{member} may set the period of {port},", errors)
        self.run_program("--restore spinning --set power=2")

    def test_what_a_handler_worked_out_once_is_refused(self):
        self.run_program("--set has_pump=yes --until 5s --save pumping")
        for name, place in (
            ("mass", "pump.cached"),
            ("volts", "pump.rating"),
            ("stroke", "what is pending for pump"),
        ):
            for option in (f"--set {name}=4", f"--sweep {name}=4,5"):
                with self.subTest(option):
                    _, errors = self.run_program(f"--restore pumping --set load=2 {option}", 2)
                    self.assertIn(
                        f"another {name} would not take effect, since it sets {place},", errors
                    )

    def test_history_and_what_is_worked_out_anew_are_no_objection(self):
        self.run_program("--set has_pump=yes --until 5s --save pumping")
        self.run_program("--restore pumping --set load=2")
        self.run_program("--set has_pump=yes --until 2s --save off")
        self.run_program("--restore off --set volts=2")

    def test_trying_a_parameter_prints_and_traces_nothing(self):
        self.run_program("--set is_watched=yes --until 5s --save watched")
        output, _ = self.run_program("--restore watched --set power=2 --until 6s")
        self.assertEqual(output.splitlines()[:2], ["value 2", "power=2 sum=7"])
        self.assertEqual((self.folder / "own.csv").read_text().count("amp.in"), 6)

    def test_the_runs_of_a_study_do_not_write_over_the_benchs_trace(self):
        output, errors = self.run_program("--set is_watched=yes --runs 3", 1)
        self.assertIn("own.csv: each run would write over it", output + errors)

    def test_a_period_that_the_start_has_set_is_no_objection(self):
        self.run_program("--set rpm=60 --until 5s --save still")
        self.run_program("--restore still --set rpm=90")

    def test_trying_a_parameter_sends_nothing_to_a_peer(self):
        output, _ = self.run_program("--set rpm=60 --set is_bridged=yes --until 5s --save bridged")
        self.assertIn("boot", output)
        self.assertNotIn("boot", self.run_program("--restore bridged --set power=2")[0])

    def test_a_later_leg_does_not_erase_the_series_or_recording_of_an_earlier_one(self):
        for option in ("--every 1s --series", "--record"):
            with self.subTest(option):
                self.run_program(f"--until 5s --save leg {option} first")
                kept = (self.folder / "first").read_bytes()
                _, errors = self.run_program(f"--restore leg {option} first", 2)
                self.assertIn("first goes back to before the restore at 5 s", errors)
                self.assertEqual((self.folder / "first").read_bytes(), kept)
                for _ in range(2):
                    self.run_program(f"--restore leg {option} second")

    def test_a_sweep_takes_effect_or_is_refused(self):
        output, _ = self.run_program("--restore plain --sweep power=1,12")
        self.assertRegex(output, r"\b7\b")  # the mean of five ones and six twelves
        _, errors = self.run_program("--restore plain --sweep gain=2,5", 2)
        self.assertIn("another gain would not take effect", errors)

    def test_faults_are_replaced_or_lifted_but_not_the_benchs_own(self):
        self.run_program("--fault 'override amp.out value=100' --until 5s --save faulty")
        lifted = 'amplifier: the fault "override amp.out value=100" is lifted\n'
        for options, total, told in (
            ("", 1100, ""),
            ("--no-faults", 506, lifted),
            ("--fault 'override amp.out value=2'", 512, lifted),
        ):
            output, errors = self.run_program(f"--restore faulty {options}")
            self.assertIn(f"sum={total}\n", output)
            self.assertEqual(errors, told)


@unittest.skipUnless(TOOL, "built without the tool")
class Seeing(Folder):
    def tool(self, options, code=0):
        return self.run_program(options, code, TOOL[0])

    def test_show_prints_json(self):
        shown = json.loads(self.tool("show plain")[0])
        self.assertEqual((shown["version"], shown["resolution"], shown["time"]), (2, -9, 5 * 10**9))
        self.assertEqual(shown["faults"], ["duplicate amp.out from=7s until=8s"])
        self.assertEqual(shown["features"]["program"]["parameters"]["gain"], 1)
        amp = shown["models"]["amp"]
        self.assertEqual(amp["state"]["level"]["count"], 5)
        self.assertEqual([event["port"] for event in amp["events"]], ["blink", "tick"])

    def test_show_reads_version_1(self):
        shown = json.loads(self.tool(f"show '{KEPT}/shop.checkpoint'")[0])
        self.assertEqual(shown["version"], 1)
        self.assertIn("störe", shown["models"])

    def test_diff_names_the_members(self):
        self.assertEqual(self.tool("diff plain plain")[0], "The checkpoints agree.\n")
        self.run_program("--until 5s --set bias=4 --save biased")
        self.assertEqual(
            self.tool("diff plain biased", 1)[0].splitlines(),
            [
                "features.program.parameters.bias: 0 -> 4",
                "amp.half_bias: 0 -> 2",
                *(f"amp.level.{member}: 1 -> 3" for member in ("mean", "min", "max")),
            ],
        )

    def test_what_is_no_checkpoint_is_refused(self):
        (self.folder / "text").write_text("time,value\n")
        (self.folder / "cut").write_bytes((self.folder / "plain").read_bytes()[:-1])
        for options in ("show text", "diff plain text", "diff text plain"):
            self.assertIn("text: it is not a Tactus checkpoint", self.tool(options, 2)[1])
        self.assertIn("it is truncated", self.tool("show cut", 2)[1])
        self.assertIn("no such file", self.tool("show missing", 2)[1])


if __name__ == "__main__":
    unittest.main()
