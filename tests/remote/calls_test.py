"""Every call, with its states and errors, through the blocking and the asyncio client."""

import dataclasses
import math
import os
import unittest

import cbor2
import served
from nexosim import exceptions as errors
from nexosim.time import Duration, MonotonicTime
from nexosim.types import UnitType, enumclass, tuple_type
from served import LONG, MIB, PATIENCE, milliseconds

START = MonotonicTime(1_900_000_000, 250)
SAMPLE = {
    "flag": True,
    "small": -128,
    "large": 2**64 - 1,
    "single": 0.5,
    "text": "café",
    "pair": [1, -2],
    "colour": "Green",
    "maybe": 7,
    "order": {"Move": 1.5},
    "span": {"secs": -1, "nanos": 750_000_000},
    "date": {"secs": START.secs + 5, "nanos": 3},
    "blob": b"\0\xff",
    "entry": [3, "third"],
}


@enumclass
class Order:
    class Stay(UnitType): ...

    class Move(tuple_type(float)): ...


class Entry(tuple_type(int, str)): ...


@dataclasses.dataclass
class TypedSample:
    entry: Entry
    order: Order.type
    span: Duration
    date: MonotonicTime
    maybe: int | None


class Lifecycle:
    def test_calls_need_a_bench_or_a_simulation(self):
        sim = self.sim
        for_bench = [
            (sim.init,),
            (sim.init_and_run,),
            (sim.restore, b""),
            (sim.restore_and_run, b""),
            (sim.list_event_sources,),
            (sim.list_query_sources,),
            (sim.list_event_sinks,),
            (sim.get_event_source_schemas, []),
            (sim.get_query_source_schemas, []),
            (sim.get_event_sink_schemas, []),
            (sim.inject_event, "note", 1),
        ]
        self.start()
        key = sim.schedule_event(LONG, "note", 1, None, True)
        for_simulation = [
            *((call,) for call in (sim.time, sim.halt, sim.step, sim.run, sim.save)),
            *((call, "noted") for call in (sim.try_read_events, sim.enable_sink, sim.disable_sink)),
            (sim.step_until, LONG),
            (sim.process_event, "note", 1),
            (sim.process_query, "scale", 1),
            (sim.schedule_event, LONG, "note", 1),
            (sim.cancel_event, key),
            (sim.read_event, "noted", LONG),
        ]
        self.refused(errors.BenchNotBuiltError, "call Build again", sim.init)
        sim.terminate()
        for call in for_bench:
            self.refused(errors.BenchNotBuiltError, "call Build", *call)
        sim.build()
        sim.terminate()
        for call in for_simulation:
            self.refused(errors.SimulationNotStartedError, "call Init", *call)
        sim.init()
        self.refused(errors.InvalidKeyError, "not of this simulation", sim.cancel_event, key)

    def test_a_configuration_sets_parameters(self):
        for given, factor in ((None, 2), ({}, 2), ({"factor": 3}, 3), ((4, "NONE", 0, 0), 4)):
            self.start(given)
            self.assertEqual(self.sim.process_query("scale", 10), [10 * factor, -10])
        for given, cause in (
            (3, "a map of parameters"),
            ([3], "a map of parameters"),
            ({"factr": 3}, 'no parameter "factr"'),
            ({"factor": "3"}, "factor: "),
            ({1: 3}, "expected"),
        ):
            self.refused(errors.InvalidMessageError, cause, self.sim.build, given)

    def test_a_flawed_bench_is_refused_and_the_simulation_lives(self):
        self.start(None, START)
        for flaw, error, cause in (
            ("SOURCE_TWICE", errors.DuplicateEventSourceError, '"note" is served twice'),
            ("QUERY_TWICE", errors.DuplicateQuerySourceError, '"scale" is served twice'),
            ("QUERIES_DIFFER", errors.DuplicateQuerySourceError, "with other types"),
            ("SINK_TWICE", errors.DuplicateEventSinkError, '"noted" is served twice'),
            ("UNDESCRIBED", errors.BenchError, "o.out"),
            ("BAD_NAME", errors.BenchError, "empty segment"),
            ("LONG_NAME", errors.BenchError, "up to 255 bytes"),
            ("BAD_FLAG", errors.BenchError, "another kind of port"),
        ):
            self.refused(error, cause, self.sim.build, {"flaw": flaw})
        self.sim.build({"flaw": "AT_INIT"})
        self.refused(errors.SimulationPanicError, "in probe: cannot start", self.sim.init)
        self.refused(errors.BenchNotBuiltError, "", self.sim.init)
        self.assertEqual(self.sim.time(), START)

    def test_any_date_may_be_the_start(self):
        first, last = MonotonicTime(-62135596800), MonotonicTime(253402300799, 999_999_999)
        for time in (first, last):
            self.start(None, time)
            self.assertEqual(self.sim.time(), time)
        self.refused(errors.SimulationTimeOutOfRangeError, "9999", self.sim.step_until, LONG)
        self.sim.build()
        self.refused(errors.InvalidTimeError, "9999", self.sim.init, last + Duration(1))
        self.assertEqual(self.sim.init_and_run(START), START)

    def test_a_failure_ends_stepping_but_not_reading(self):
        self.start()
        self.sim.process_event("note", 1)
        text = b"\xffbad " + "é".encode() * 1000
        self.refused(errors.SimulationPanicError, "?bad éé", self.sim.process_event, "fail", text)
        for call in (self.sim.step, self.sim.run, self.sim.save):
            self.refused(errors.SimulationTerminatedError, "failed at 0 s in probe", call)
        self.assertEqual(self.sim.try_read_events("noted"), [1])
        self.start()
        self.refused(errors.SimulationBadQueryError, "ignore", self.sim.process_query, "ignore")

    def test_a_restore_goes_on_from_a_save(self):
        sim = self.sim
        self.start({"factor": 5}, START)
        sim.process_event("note", 1)
        sim.step_until(Duration(3))
        sim.schedule_event(Duration(4), "note", 2)
        state = sim.save()
        sim.build()
        for damaged in (b"", state[:-1], state[:40] + b"?" + state[41:]):
            self.refused(errors.RestoreError, "cannot restore", sim.restore, damaged)
        self.assertEqual(sim.step(), START + Duration(7))
        sim.restore(state)
        self.assertEqual(sim.time(), START + Duration(3))
        self.assertEqual(sim.process_query("scale", 1), [5, -1])
        self.assertEqual(sim.try_read_events("noted"), [])
        sim.build()
        self.assertEqual(sim.restore_and_run(state), START + Duration(7))
        self.assertEqual(sim.try_read_events("noted"), [2])

    def test_a_restore_needs_the_configuration_that_no_checkpoint_holds(self):
        for configuration in ({"tuning": 3}, {"latency": 5}):
            self.start(configuration)
            state = self.sim.save()
            self.sim.build()
            self.refused(errors.RestoreError, "probe was built otherwise", self.sim.restore, state)
            self.sim.build(configuration)
            self.sim.restore(state)

    def test_a_restore_refuses_a_change_that_would_not_take_effect(self):
        self.start({"factor": 5})
        state = self.sim.save()
        self.sim.build({"factor": 6})
        self.refused(errors.RestoreError, "another factor would not", self.sim.restore, state)
        self.sim.build({"tuning": 1})
        self.sim.restore(state)
        self.assertEqual(self.sim.process_query("scale", 1), [5, -1])

    def test_a_save_may_be_refused(self):
        self.start({"flaw": "UNSAVABLE"})
        self.refused(errors.SaveError, "o.out", self.sim.save)
        self.start()
        self.sim.process_event("hoard", 4 * MIB)
        self.refused(errors.SaveError, "the client takes at most", self.sim.save)


class Stepping:
    def test_steps_go_from_event_to_event(self):
        sim = self.sim
        self.start(None, START)
        self.assertEqual(sim.step(), START)
        sim.schedule_event(START + Duration(2), "note", 2)
        sim.schedule_event(Duration(1), "note", 1)
        sim.schedule_event(Duration(9), "note", 9)
        self.assertEqual(sim.step(), START + Duration(1))
        self.assertEqual(sim.step_until(START + Duration(2)), START + Duration(2))
        self.assertEqual(sim.try_read_events("noted"), [1, 2])
        self.assertEqual(sim.step_until(Duration(0)), START + Duration(2))
        self.assertEqual(sim.step_until(Duration(1, 5)), START + Duration(3, 5))
        self.assertEqual(sim.run(), START + Duration(9))

    def test_bad_times_change_nothing(self):
        sim = self.sim
        self.start(None, START)
        sim.step_until(Duration(9))
        ages = [
            Duration(2**63 - 1),
            Duration(-(2**63)),
            MonotonicTime(-(10**10)),
        ]
        for deadline in (Duration(-1), START, Duration(9_223_372_036), *ages):
            self.refused(errors.InvalidDeadlineError, "deadline", sim.step_until, deadline)
        for deadline in (Duration(-1), Duration(0), START, START + Duration(9), *ages):
            self.refused(errors.InvalidDeadlineError, "", sim.schedule_event, deadline, "note", 1)
        self.refused(errors.InvalidTimeError, "", sim.step_until, MonotonicTime(2**62))
        for period in (Duration(0), Duration(-1), Duration(2**62)):
            self.refused(errors.InvalidPeriodError, "", sim.schedule_event, LONG, "note", 1, period)
        self.refused(errors.InvalidTimeoutError, "", sim.read_event, "noted", Duration(-1))
        self.assertEqual(sim.run(), START + Duration(9))

    def test_a_key_lasts_until_it_is_cancelled_or_past(self):
        sim = self.sim
        self.start()
        past = sim.schedule_event(Duration(1), "note", 1, None, True)
        cancelled = sim.schedule_event(Duration(1), "note", 2, None, True)
        periodic = sim.schedule_event(Duration(2), "note", 3, Duration(1), True)
        sim.cancel_event(cancelled)
        sim.step_until(Duration(4))
        sim.cancel_event(periodic)
        for key in (past, cancelled, periodic):
            self.refused(errors.InvalidKeyError, "", sim.cancel_event, key)
        self.assertEqual(sim.run(), MonotonicTime(4))
        self.assertEqual(sim.try_read_events("noted"), [1, 3, 3, 3])

    def test_an_injection_between_steps_joins_the_next_event(self):
        sim = self.sim
        sim.build()
        sim.inject_event("note", 1)
        self.refused(errors.SimulationNotStartedError, "Init", sim.inject_event, "echo", SAMPLE)
        sim.init()
        sim.schedule_event(Duration(5), "note", 2)
        sim.inject_event("note", 3)
        self.assertEqual(sim.step(), MonotonicTime(5))
        self.assertEqual(sim.try_read_events("noted"), [2, 1, 3])
        sim.inject_event("note", 4)
        self.assertEqual(sim.step(), MonotonicTime(5, 1))

    def test_an_injection_keeps_its_time_however_the_script_goes_on(self):
        sim = self.sim

        def resume():
            state = sim.save()
            sim.build()
            sim.restore_and_run(state)

        for go_on, time in (
            (sim.run, MonotonicTime(5)),
            (resume, MonotonicTime(5)),
            (lambda: sim.step_until(Duration(5)), MonotonicTime(5)),
            (lambda: sim.step_until(Duration(4)), MonotonicTime(0, 1)),
        ):
            self.start()
            sim.inject_event("note", 1)
            sim.schedule_event(Duration(5), "nothing")
            go_on()
            self.assertEqual(sim.try_read_events("stamped", MonotonicTime), [time])

    def test_more_than_an_inbox_may_be_scheduled_before_a_step(self):
        self.start(None, START)
        large = SAMPLE | {"blob": bytes(40_000)}
        keys = [self.sim.schedule_event(LONG, "echo", large, None, True) for _ in range(4)]
        self.sim.cancel_event(keys[0])
        self.sim.run()
        self.assertEqual(self.sim.try_read_events("echoed"), [large] * 3)

    def test_a_full_inbox_refuses_and_loses_nothing(self):
        self.start()
        large = SAMPLE | {"date": {"secs": 0, "nanos": 0}, "blob": bytes(40_000)}
        self.sim.inject_event("echo", large)
        self.refused(errors.InternalError, "inbox is full", self.sim.inject_event, "echo", large)
        self.sim.step()
        larger = large | {"blob": bytes(MIB)}
        self.refused(errors.InvalidMessageError, "inbox", self.sim.inject_event, "echo", larger)
        self.assertEqual(self.sim.try_read_events("echoed"), [large])

    def test_the_next_step_consumes_a_halt(self):
        sim = self.sim
        self.start()
        for call in (
            (sim.step,),
            (sim.run,),
            (sim.step_until, LONG),
            (sim.process_event, "note", 1),
            (sim.process_query, "scale", 1),
        ):
            sim.halt()
            self.refused(errors.SimulationNotStartedError, "halted", *call)
            call[0](*call[1:])
        self.assertEqual(sim.try_read_events("noted"), [1])


class Running:
    def test_a_run_is_steered_halted_and_resumed(self):
        sim = self.sim
        self.start()
        for value in (1, 3):
            run = self.run_for_ever()
            sim.cancel_event(sim.schedule_event(Duration(10**9), "note", 0, None, True))
            sim.inject_event("note", value)
            self.assertEqual(sim.read_event("noted", LONG), value)
            sim.schedule_event(Duration(1), "note", value + 1)
            self.wait_until(lambda: sim.try_read_events("noted") == [value + 1])  # noqa: B023
            self.assertIn(["note"], sim.list_event_sources())
            sim.halt()
            self.refused(errors.SimulationNotStartedError, "halted", run.result, PATIENCE)
            self.assertEqual(sim.time(), sim.step_until(Duration(0)))

    def test_a_slow_handler_holds_up_only_steps(self):
        sim = self.sim
        self.start()
        gate = self.folder / "gate"
        gate.touch()
        sim.process_event("note", 1)
        blocked = self.pool.submit(sim.process_event, "block", {"path": str(gate)})
        self.wait_until(lambda: not gate.exists())
        query = self.pool.submit(sim.process_query, "scale", 1)
        self.assertEqual(sim.time(), MonotonicTime(0))
        self.assertEqual(sim.try_read_events("noted"), [1])
        sim.build()
        self.assertFalse(blocked.done() or query.done())
        gate.touch()
        blocked.result(PATIENCE)
        self.assertEqual(query.result(PATIENCE), [2, -1])

    def test_terminate_and_init_end_a_run(self):
        for end in (self.sim.terminate, lambda: self.start(None, START)):
            self.start()
            run = self.run_for_ever()
            read = self.wait_for_event("noted")
            end()
            self.refused(errors.SimulationTerminatedError, "terminated", run.result, PATIENCE)
            self.refused(errors.SinkTerminatedError, "ended", read.result, PATIENCE)
        self.assertEqual(self.sim.step(), START)


class Endpoints:
    def test_endpoints_are_listed_with_their_schemas(self):
        sim = self.sim
        sim.build()
        self.assertEqual(sim.list_query_sources(), [["ignore"], ["scale"], ["zeros"]])
        self.assertEqual(sim.list_event_sources()[-2:], [["nothing"], ["twin", "note"]])
        sinks = {tuple(path) for path in sim.list_event_sinks()}
        self.assertEqual(sinks - sim.get_event_sink_schemas([]).keys(), {("latest",)})
        self.assertEqual(len(sim.get_event_source_schemas([])), 9)
        schemas = sim.get_event_source_schemas(["echo", ("twin", "note"), "twin.note"])
        self.assertEqual(list(schemas[("echo",)]["properties"]), list(SAMPLE))
        entry = schemas[("echo",)]["properties"]["entry"]
        self.assertEqual([item["type"] for item in entry["prefixItems"]], ["integer", "string"])
        self.assertEqual(schemas["twin", "note"], schemas[("twin.note",)])
        queries = sim.get_query_source_schemas([])
        self.assertEqual(queries[("zeros",)], {"request": {}, "reply": {}})
        self.assertEqual(queries[("ignore",)]["request"]["type"], "null")
        self.assertEqual(queries[("ignore",)]["reply"]["type"], "integer")
        many = ["echo"] * 50_000
        self.refused(errors.InvalidMessageError, "client takes", sim.get_event_source_schemas, many)

    def test_unknown_paths_are_named(self):
        sim = self.sim
        self.start()
        for path in ("nope", (), ("",), ("note", ""), "é" * 9000, ("note",) * 9000):
            for error, calls in (
                (errors.EventSourceNotFoundError, (sim.process_event, sim.inject_event)),
                (errors.QuerySourceNotFoundError, (sim.process_query,)),
                (errors.SinkNotFoundError, (sim.try_read_events, sim.enable_sink)),
            ):
                for call in calls:
                    self.refused(error, "there is no", call, path)
        self.refused(errors.SinkNotFoundError, '"note"', sim.get_event_sink_schemas, ["note"])

    def test_every_shape_of_payload_comes_back(self):
        self.start(None, START)

        def echo(*kind, **changes):
            self.sim.process_event("echo", SAMPLE | changes)
            return self.sim.read_event("echoed", LONG, *kind)

        self.assertEqual(echo(), SAMPLE)
        self.assertEqual(
            echo(single=3, colour={"Red": None}, maybe=None, order=Order.Stay(), blob=[1, 2]),
            SAMPLE
            | {"single": 3.0, "colour": "Red", "maybe": None, "order": "Stay", "blob": b"\1\2"},
        )
        self.assertEqual(echo(single=math.inf)["single"], math.inf)
        typed = echo(TypedSample, order=Order.Move(2.5), span=milliseconds(5), date=START)
        self.assertEqual((typed.order._0, typed.span, typed.date), (2.5, milliseconds(5), START))
        self.assertEqual(echo(TypedSample, entry=Entry(1, "first")).entry, Entry(1, "first"))

    def test_a_bad_payload_names_its_field(self):
        self.start(None, START)
        for field, value in (
            ("small", 128),
            ("large", 2**64),
            ("text", "too long"),
            ("pair", [1]),
            ("entry", [1]),
            ("entry", [1, ["first"]]),
            ("colour", "Blue"),
            ("date", {"secs": 2**62, "nanos": 0}),
        ):
            for call in (self.sim.process_event, self.sim.inject_event):
                self.refused(
                    errors.InvalidMessageError, field, call, "echo", SAMPLE | {field: value}
                )
        self.refused(errors.InvalidMessageError, "integer", self.sim.process_query, "scale", "1")
        self.sim.run()
        self.assertEqual(self.sim.try_read_events("echoed"), [])

    def test_sinks_keep_all_or_the_latest_or_nothing(self):
        sim = self.sim
        self.start()
        sim.process_event("count", 3)
        sim.enable_sink("both")
        sim.disable_sink("noted")
        sim.process_event("note", 7)
        sim.process_event(("twin", "note"), 8)
        for sink, events in (("noted", [0, 1, 2]), ("latest", [7]), ("both", [7, 8])):
            self.assertEqual(sim.try_read_events(sink), events)
            self.assertEqual(sim.try_read_events(sink), [])

    def test_a_read_waits_alone_and_may_time_out(self):
        sim = self.sim
        self.start()
        for timeout in (Duration(0), milliseconds(5)):
            self.refused(errors.SinkReadTimeoutError, "noted", sim.read_event, "noted", timeout)
        read = self.wait_for_event("noted")
        for call in (sim.try_read_events, sim.disable_sink):
            self.refused(errors.SinkReadRaceError, "noted", call, "noted")
        self.refused(errors.SinkReadRaceError, "noted", sim.read_event, "noted", LONG)
        sim.process_event("count", 2)
        self.assertEqual(read.result(PATIENCE), 0)
        self.assertEqual(sim.read_event("noted", Duration(2**62)), 1)

    def test_replies_stay_within_what_the_client_takes(self):
        sim = self.sim
        self.start()
        sizes = [MIB, 2 * MIB, MIB + 1, 4 * MIB - 12, 4 * MIB - 11, 5]
        for size in sizes:
            sim.process_event("inflate", size)
        for expected in (sizes[:2], sizes[2:3], sizes[3:4]):
            self.assertEqual([len(event) for event in sim.try_read_events("inflated")], expected)
        self.refused(errors.InvalidMessageError, "in pieces", sim.try_read_events, "inflated")
        self.assertEqual(sim.try_read_events("inflated"), [bytes(5)])
        self.assertEqual(len(self.read_oversized("inflated")), sizes[4])
        self.assertEqual(len(sim.process_query("zeros", sizes[3])[0]), sizes[3])
        self.refused(errors.InvalidMessageError, "at most", sim.process_query, "zeros", sizes[4])

    def read_oversized(self, sink):
        """Runs the manual's recipe."""
        recipe = served.documented_scripts()[1].replace("frames", sink)
        names = {"sim": self.sim, "cbor2": cbor2}
        exec(recipe, names)
        return names["event"]

    def test_an_event_too_large_for_a_reply_comes_in_pieces(self):
        sim = self.sim
        self.start(None, START)
        sample = SAMPLE | {"blob": os.urandom(9 * MIB)}
        sim.process_event("echo", sample)
        self.refused(
            errors.InvalidMessageError, '("echoed", ".oversized")', sim.read_event, "echoed", LONG
        )
        self.assertTrue(self.read_oversized("echoed") == sample)
        self.refused(errors.SinkNotFoundError, "", sim.try_read_events, ("nope", ".oversized"))
        self.refused(errors.SinkNotFoundError, "", sim.enable_sink, ("echoed", ".oversized"))

        for size in (5 * MIB, 4 * MIB):
            sim.process_event("inflate", size)
            self.refused(errors.InvalidMessageError, "pieces", sim.try_read_events, "last.inflated")
        self.assertEqual(len(self.read_oversized("last.inflated")), 4 * MIB)

    def test_the_longest_name_is_matched_whole(self):
        self.start()
        self.sim.process_event("inflate", 1)
        for length in (254, 256):
            self.refused(errors.SinkNotFoundError, "", self.sim.try_read_events, "x" * length)
        self.assertEqual(self.sim.try_read_events("x" * 255), [bytes(1)])
        self.assertEqual(self.sim.try_read_events(("x" * 255, ".oversized")), [])


class BlockingTest(Lifecycle, Stepping, Running, Endpoints, served.Served):
    pass


class AsyncioTest(BlockingTest):
    connect = served.AsyncClient


if __name__ == "__main__":
    unittest.main()
