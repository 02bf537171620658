"""Traces as other people's libraries read them, with their default settings."""

import json
import math
import re
import unittest

import pandas as pd
import pywellen
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent
from plant import PlantTest

ODD = ["--set", "odd=true"]


class Readers(PlantTest):
    def test_pandas_joins_every_cause_to_its_id(self):
        self.trace("run.csv", "--set", "echoes=100")
        table = pd.read_csv(self.folder / "run.csv")
        for column in ("time_ns", "phase", "round", "id", "cause"):
            self.assertEqual(table[column].dtype, "int64")
        joined = table.merge(table, left_on="cause", right_on="id")
        self.assertEqual(len(joined), len(table) - 2)  # an init handler, and the first echo

    def test_pandas_reads_every_float_as_a_number_and_no_text_as_missing(self):
        self.trace("run.csv", *ODD, "--trace-path", "=A1.real")
        nan, *rest = pd.read_csv(self.folder / "run.csv")["value"]
        self.assertTrue(math.isnan(nan))
        self.assertEqual(rest, [-math.inf, -1.5e-7, math.inf])
        self.trace("run.csv", *ODD, "--trace-path", "=A1.remark")
        self.assertEqual(pd.read_csv(self.folder / "run.csv")["value"].isna().sum(), 1)

    def test_wellen_has_a_signal_for_each_element_of_an_array(self):
        text = self.trace("run.vcd", *ODD, "--trace-state", "*")
        waves = pywellen.Waveform(str(self.folder / "run.vcd"))
        self.assertEqual(len({each.full_name for each in waves.all_vars()}), text.count("$var"))
        self.assertIn(" wide[1] [63:0] $end", text)  # or GTKWave shows it as bit 1

    def test_perfettos_own_format_is_exact_after_a_year(self):
        year = [*ODD, "--set", f"seconds={200 * 86400}", "--until", "401d", "--trace-state", "*"]
        entries = self.entries(*year, "--trace", "run.pftrace")
        packets = Trace.FromString((self.folder / "run.pftrace").read_bytes()).packet
        tracks = {p.track_descriptor.uuid: p.track_descriptor.thread.thread_name for p in packets}
        slices, starts, ends = {}, {}, []
        for packet in packets:
            event = packet.track_event
            place = (event.track_uuid, packet.timestamp)
            if event.type == TrackEvent.TYPE_SLICE_BEGIN:
                entry = slices[place] = json.loads(event.debug_annotations[0].legacy_json_value)
                self.assertRegex(entry["path"], re.escape(tracks[event.track_uuid]) + r"($|\.)")
                self.assertIn(packet.timestamp - entry["time_ns"], range(40))
            elif event.legacy_event.phase == ord("s"):
                starts[event.legacy_event.unscoped_id] = slices[place]
            elif event.legacy_event.phase == ord("f"):
                ends.append((starts[event.legacy_event.unscoped_id]["id"], slices[place]["id"]))
        self.assertEqual(list(slices.values()), entries)
        self.assertEqual(ends, [(e["cause"], e["id"]) for e in entries if e["cause"] != "host"])


if __name__ == "__main__":
    unittest.main()
