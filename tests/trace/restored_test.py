"""Traces and fingerprints across a checkpoint, which has a message in flight."""

import unittest

from plant import PlantTest

SAVE = ["--until", "3.11s", "--save", "saved"]
RESTORE = ["--restore", "saved"]
FILES = ["run.vcd", "run.json", "run.csv", "run.jsonl", "run.pftrace"]
TRACES = [*(f"--trace={name}" for name in FILES), "--trace-state=*"]


class Resume(PlantTest):
    def test_the_fingerprint_carries_on(self):
        self.plant(*SAVE, "--fingerprint")
        self.assertEqual(self.plant(*RESTORE, "--fingerprint"), self.plant("--fingerprint"))

    def test_a_fingerprint_cannot_start_at_a_restore(self):
        self.plant(*SAVE)
        self.assertIn("without a fingerprint", self.plant(*RESTORE, "--fingerprint", status=2))

    def test_a_traced_run_goes_on_exactly(self):
        first = self.entries(*SAVE)
        (self.folder / "run.jsonl").unlink()
        self.assertEqual(first + self.entries(*RESTORE), self.entries())

    def contents(self):
        return [(self.folder / name).read_bytes() for name in FILES]

    def test_a_later_leg_carries_its_traces_on(self):
        self.plant(*TRACES)
        whole = self.contents()
        self.plant(*TRACES, "--until", "1.5s", "--save", "first")
        self.plant(*TRACES, "--restore", "first", *SAVE)
        for checkpoint in ("saved", "saved", "first"):
            self.plant(*TRACES, "--restore", checkpoint)
            self.assertEqual(self.contents(), whole)

    def test_a_later_leg_is_refused_any_other_trace_with_earlier_entries(self):
        self.plant(*SAVE, "--trace", "other.csv")
        self.plant(*TRACES, "--set", "glitch_at=3")
        old = self.contents()
        for name in FILES:
            errors = self.plant(*RESTORE, "--trace", name, status=2)
            self.assertIn(f"{name} has entries from before the restore at 3.11 s", errors)
        self.assertEqual(self.contents(), old)

    def test_a_waveform_is_not_carried_on_with_other_signals(self):
        old = self.trace("run.vcd", *SAVE)
        self.assertEqual(self.trace("run.vcd", *RESTORE, "--trace-path=meter", status=2), old)

    def test_a_later_leg_may_replace_a_trace_of_its_own(self):
        self.plant(*SAVE)
        self.plant(*TRACES, *RESTORE)
        once = self.contents()
        self.plant(*TRACES, *RESTORE)
        self.assertEqual(self.contents(), once)

    def test_a_refused_run_spares_the_old_trace(self):
        old = self.trace("run.csv", *SAVE)
        for arguments in (["--restore", __file__], [*RESTORE, "--until", "1s"], ["--fault", "?"]):
            self.assertEqual(self.trace("run.csv", *arguments, status=2), old)

    def test_a_refused_replay_spares_the_old_trace_although_its_models_have_started(self):
        old = self.trace("run.csv", "--record", "run.rec")
        refused = ["--replay", "run.rec", "--fault", "drop meter.in p=0.5"]
        self.assertEqual(self.trace("run.csv", *refused, status=2), old)

    def test_why_says_that_the_restore_cut_the_chain(self):
        for traced in ([], ["--trace", "first.vcd"]):
            self.plant(*SAVE, *traced)
            self.trace("run.csv", *RESTORE)
            *_, last, ending = self.tactus("why", "run.csv", "meter.in", "4s").splitlines()
            self.assertIn("controller.reading received 3", last)
            self.assertRegex(ending, "The chain is cut here: .* restore")

    def test_observables_start_as_they_were_saved(self):
        self.plant(*SAVE)
        waves = self.trace("run.vcd", *RESTORE, "--save", "again", "--trace-path", "*.busy")
        self.assertIn("$var wire 1 1 busy $end", waves)
        self.assertTrue(
            waves.endswith("$enddefinitions $end\n#3110000000\n11\n#3500000000\n"), waves
        )


if __name__ == "__main__":
    unittest.main()
