"""The server as a program: its options, its examples, and clients that behave badly."""

import json
import os
import re
import signal
import socket
import stat
import struct
import subprocess
import sys
import time
import unittest

import grpc
import served
from frames import GREETING, PING, SETTINGS, call_frames, cancel_frame, frame
from nexosim import exceptions as errors
from nexosim._proto import simulation_pb2 as protocol
from nexosim.time import Duration, MonotonicTime
from served import LONG, MIB, PATIENCE, ROOT, milliseconds

# With no window, the server can send the head of a reply but not its body.
SHUT_GREETING = GREETING + frame(SETTINGS, 0, 0, struct.pack(">HI", 4, 0))


def path(name):
    return protocol.Path(segments=[name])


def drain(sink):
    return "TryReadEvents", protocol.TryReadEventsRequest(sink=path(sink)).SerializeToString()


def read(sink):
    return "ReadEvent", protocol.ReadEventRequest(sink=path(sink)).SerializeToString()


class BadClientTest(served.Served):
    def setUp(self):
        super().setUp()
        self.start()

    def open_socket(self, sent=GREETING):
        connection = self.enterContext(socket.socket(socket.AF_UNIX))
        connection.settimeout(PATIENCE)
        connection.connect(str(self.folder / "socket"))
        self.send(connection, sent)
        return connection

    def send(self, connection, frames):
        """Returns once the server has acted on the frames, and echoed the ping after them."""
        token = os.urandom(8)
        connection.sendall(frames + frame(PING, 0, 0, token))
        received = b""
        while token not in received:
            self.assertTrue(more := connection.recv(1 << 16))
            received += more

    def error_of(self, method, request):
        options = [("grpc.default_authority", "localhost")]
        with grpc.insecure_channel(self.address, options) as channel:
            call = channel.unary_unary(f"/simulation.v1.Simulation/{method}")
            reply = protocol.BuildReply.FromString(call(request.SerializeToString(), PATIENCE))
        self.assertTrue(reply.HasField("error"))
        return reply.error.code

    def test_missing_and_malformed_arguments_are_refused(self):
        self.sim.build()
        for method in [
            "Init",
            "InitAndRun",
            "StepUntil",
            "InjectEvent",
            "ScheduleEvent",
            "CancelEvent",
            "ProcessEvent",
            "ProcessQuery",
            "TryReadEvents",
            "ReadEvent",
            "EnableSink",
            "DisableSink",
        ]:
            empty = protocol.TimeRequest()
            self.assertEqual(self.error_of(method, empty), protocol.MISSING_ARGUMENT, method)
        for nanos in (-(2**31), 10**9):
            request = protocol.InitRequest(time={"nanos": nanos})
            self.assertEqual(self.error_of("Init", request), protocol.INVALID_TIME)
            request = protocol.StepUntilRequest(duration={"seconds": 9, "nanos": nanos})
            self.assertEqual(self.error_of("StepUntil", request), protocol.INVALID_DEADLINE)

    def test_malformed_cbor_is_refused(self):
        deep, vast = b"\x81" * MIB, b"\x9b" + b"\x7f" * 8
        for cbor in (b"", b"\xff", b"\xf6\xf6", b"\x5f", deep, vast, b"\xa1\x66factor" + deep):
            for method, request in (
                ("Build", protocol.BuildRequest(cfg=cbor)),
                ("ProcessEvent", protocol.ProcessEventRequest(source=path("echo"), event=cbor)),
                ("InjectEvent", protocol.InjectEventRequest(source=path("note"), event=cbor)),
            ):
                self.assertEqual(self.error_of(method, request), protocol.INVALID_MESSAGE)
        self.assertEqual(self.sim.process_query("scale", 1), [2, -1])

    def test_a_request_may_have_16_mib(self):
        self.sim.build()
        largest = 16 * MIB - 5  # a request adds a tag and a length
        self.refused(errors.RestoreError, "", self.sim.restore, bytes(largest))
        self.refused(grpc.RpcError, "has 16777217 bytes", self.sim.restore, bytes(largest + 1))
        self.assertEqual(self.sim.step(), MonotonicTime(0))

    def test_a_cancelled_wait_frees_its_sink(self):
        reader = self.open_socket(GREETING + call_frames(1, *read("noted")))
        self.refused(errors.SinkReadRaceError, "", self.sim.try_read_events, "noted")
        self.send(reader, cancel_frame(1))
        self.sim.process_event("note", 1)
        self.assertEqual(self.sim.try_read_events("noted"), [1])

    def test_the_events_of_cancelled_reads_come_back_in_order(self):
        self.sim.process_event("count", 5)
        calls = [read("noted"), read("noted"), drain("noted"), drain("latest")]
        frames = b"".join(call_frames(2 * i + 1, *call) for i, call in enumerate(calls))
        reader = self.open_socket(SHUT_GREETING + frames)
        self.assertEqual(self.sim.try_read_events("noted"), [])
        self.sim.process_event("note", 5)
        self.send(reader, b"".join(map(cancel_frame, (3, 7, 1, 5))))
        self.assertEqual(self.sim.read_event("noted", LONG), 0)
        self.assertEqual(self.sim.try_read_events("noted"), [1, 2, 3, 4, 5])
        self.assertEqual(self.sim.try_read_events("latest"), [5])
        self.assertEqual(self.sim.try_read_events("latest"), [])

    def test_a_cancel_that_crosses_the_reply_loses_nothing(self):
        reader = self.open_socket(GREETING + call_frames(1, *read("noted")))
        self.sim.process_event("count", 2)
        self.assertTrue(reader.recv(1 << 16))
        self.send(reader, cancel_frame(1))
        self.assertEqual(self.sim.try_read_events("noted"), [0, 1])

    def test_an_event_that_comes_back_goes_to_a_waiting_reader(self):
        self.sim.process_event("note", 1)
        deaf = self.open_socket(SHUT_GREETING + call_frames(1, *drain("noted")))
        waiting = self.wait_for_event("noted")
        deaf.close()
        self.assertEqual(waiting.result(PATIENCE / 2), 1)

    def test_an_unread_reply_may_outlive_its_simulation(self):
        self.sim.process_event("note", 1)
        deaf = self.open_socket(SHUT_GREETING + call_frames(1, *drain("noted")))
        self.start()
        self.send(deaf, cancel_frame(1))
        self.assertEqual(self.sim.try_read_events("noted"), [])

    def test_a_run_outlives_its_client_and_a_waiting_call_does_not(self):
        self.sim.schedule_event(Duration(1), "nothing", None, Duration(1))
        note = protocol.ProcessEventRequest(source=path("note"), event=b"\x01").SerializeToString()
        client = self.open_socket(
            GREETING + call_frames(1, "Run") + call_frames(3, "ProcessEvent", note)
        )
        self.send(client, cancel_frame(3))
        client.close()
        before = self.sim.time()
        self.wait_until(lambda: self.sim.time() > before)
        self.sim.halt()
        self.sim.step()
        self.assertEqual(self.sim.try_read_events("noted"), [])

    def test_200_connections_take_turns(self):
        self.sim.schedule_event(Duration(1), "nothing", None, Duration(1))
        for _ in range(200):
            self.open_socket(GREETING + call_frames(1, "Step"))
        self.assertEqual(self.sim.step(), MonotonicTime(201))

    def test_a_signal_ends_a_run_and_frees_the_address(self):
        calls = [self.run_for_ever(), self.wait_for_event("noted")]
        self.assertEqual(stat.S_IMODE((self.folder / "socket").stat().st_mode), 0o600)
        self.server.send_signal(signal.SIGINT)
        self.assertEqual(self.server.wait(PATIENCE), 0)
        for call in calls:
            self.assertIsNotNone(call.exception(PATIENCE))
        self.assertFalse((self.folder / "socket").exists())


class OptionsTest(served.Served):
    def test_a_bare_port_is_loopback_and_set_changes_the_defaults(self):
        self.serve("0", "--set", "factor=7")
        self.assertRegex(self.address, r"^127\.0\.0\.1:\d+$")
        self.start()
        self.assertEqual(self.sim.process_query("scale", 1), [7, -1])

    def test_a_bad_command_line_names_its_fault(self):
        for options, cause in (
            ([self.address], "in use"),
            (["70000"], "70000"),
            (["0", "--until", "1s"], "--until"),
        ):
            command = [os.environ[self.program], "--serve", *options]
            ended = subprocess.run(
                command, capture_output=True, text=True, timeout=PATIENCE, check=False
            )
            self.assertIn(ended.returncode, (1, 2))
            self.assertIn(cause, ended.stderr)

    def test_each_simulation_has_its_own_trace(self):
        self.serve("0", "--trace", self.folder / "t.jsonl", "--trace-path", "probe.note")
        self.start()
        self.sim.process_event("note", 1)
        state = self.sim.save()
        self.sim.build()
        self.sim.process_event("note", 2)
        self.sim.restore(state)
        self.sim.process_event("note", 3)
        self.stop(self.server)
        for name, values in (("t.jsonl", [1, 2]), ("t-2.jsonl", [3])):
            entries = map(json.loads, (self.folder / name).read_text().splitlines())
            self.assertEqual([entry["value"] for entry in entries if "value" in entry], values)

    def test_real_time_waits_for_the_clock_and_for_nothing_else(self):
        self.serve("0", "--real-time")
        self.start()
        before = time.monotonic()
        self.assertEqual(self.sim.step_until(milliseconds(50)), MonotonicTime(0) + milliseconds(50))
        self.assertGreaterEqual(time.monotonic() - before, 0.05)
        self.sim.schedule_event(milliseconds(1), "note", 1)
        last = self.sim.schedule_event(Duration(3600), "note", 3, None, True)
        run = self.pool.submit(self.sim.run)
        self.assertEqual(self.sim.read_event("noted", LONG), 1)
        self.sim.inject_event("note", 2)
        self.assertEqual(self.sim.read_event("noted", LONG), 2)
        self.sim.cancel_event(last)
        self.assertLess(run.result(PATIENCE), MonotonicTime(3600))

    def test_an_overrun_is_an_error_that_the_simulation_survives(self):
        self.serve("0", "--real-time", "--overrun", "fail", "--tolerance", "700ms")
        self.start()
        self.sim.step_until(milliseconds(1))
        self.sim.schedule_event(milliseconds(1), "note", 1)
        time.sleep(0.71)
        self.refused(errors.SimulationOutOfSyncError, "behind the wall clock", self.sim.step)
        self.assertEqual(self.sim.step(), MonotonicTime(0) + milliseconds(2))

    def test_the_watchdog_fails_a_slow_step_and_spares_the_server(self):
        self.serve("0", "--watchdog", "200ms")
        self.start()
        gate = self.folder / "gate"
        gate.touch()
        blocked = self.pool.submit(self.sim.process_event, "block", {"path": str(gate)})
        self.wait_until(lambda: not gate.exists())
        time.sleep(1.7)  # long enough to end a program that is not a server
        gate.touch()
        self.refused(errors.SimulationTimeoutError, "in probe", blocked.result, PATIENCE)
        self.start()
        self.assertEqual(self.sim.step(), MonotonicTime(0))

    def test_ticks_keep_a_run_going_until_it_is_halted(self):
        self.serve("0", "--real-time", "--tick", "10ms")
        self.start()
        self.sim.inject_event("note", 1)
        self.assertEqual(self.sim.step(), MonotonicTime(0) + milliseconds(10))
        self.assertEqual(self.sim.try_read_events("noted"), [1])
        for _ in range(2):
            later = self.sim.time() + milliseconds(20)
            run = self.pool.submit(self.sim.run)
            self.wait_until(lambda: self.sim.time() >= later)  # noqa: B023
            self.sim.halt()
            self.refused(errors.SimulationNotStartedError, "halted", run.result, PATIENCE)
            self.assertEqual(self.sim.time().nanos % 10_000_000, 0)


class EspressoTest(served.Served):
    program = "ESPRESSO_SERVER"

    def test_it_has_the_endpoints_of_the_original(self):
        self.sim.build()
        sources = [["brew_cmd"], ["brew_time"], ["raw_tank_fill"], ["tank_fill"]]
        sinks = [["flow_rate"], ["latest_pump_cmd"], ["pump_cmd"], ["water_sense"]]
        self.assertEqual(self.sim.list_event_sources(), sources)
        self.assertEqual(self.sim.list_query_sources(), [["test_pump"]])
        self.assertEqual(self.sim.list_event_sinks(), sinks)
        self.assertEqual(self.sim.get_event_source_schemas(["raw_tank_fill"]), {})

    def test_it_brews_until_the_tank_is_dry(self):
        sim = self.sim
        self.start()
        self.assertEqual(sim.process_query("test_pump", "On"), [4.5e-6])
        for end in (*map(MonotonicTime, range(25, 326, 25)), MonotonicTime(333, 333_333_333)):
            sim.process_event("brew_cmd")
            self.assertEqual(sim.step(), end)
            self.assertEqual(sim.try_read_events("flow_rate"), [4.5e-6, 0])
        sim.process_event("brew_time", Duration(30))
        sim.process_event("raw_tank_fill", 1e-3)
        sim.process_event("brew_cmd")
        self.assertEqual(sim.try_read_events("latest_pump_cmd"), ["On"])
        self.assertEqual(sim.step(), MonotonicTime(363, 333_333_333))
        self.assertEqual(sim.try_read_events("pump_cmd"), ["On", "Off"] * 15)
        self.assertEqual(sim.try_read_events("water_sense")[-2:], ["Empty", "NotEmpty"])

    def test_the_configuration_is_the_volume(self):
        for given in (4.5e-6, [4.5e-6], {"volume": 4.5e-6}):
            self.start(given)
            self.sim.process_event("brew_cmd")
            self.assertEqual(self.sim.step(), MonotonicTime(1))
        self.refused(errors.BenchError, "must not be negative", self.sim.build, -1)
        self.refused(errors.InvalidMessageError, "not a number", self.sim.build, float("nan"))
        self.refused(errors.InvalidMessageError, '"volum"', self.sim.build, {"volum": 1})

    def test_the_documented_script_prints_what_it_says(self):
        script = served.documented_scripts()[0]
        command = [sys.executable, "-c", script.replace("localhost:41633", self.address)]
        printed = subprocess.check_output(command, text=True, timeout=PATIENCE)
        self.assertEqual(printed.splitlines(), re.findall(r"  # (.*)", script))

    def test_the_script_plots_the_flow(self):
        plot = self.folder / "flow.svg"
        command = [sys.executable, ROOT / "examples/espresso_plot.py", self.address, plot]
        printed = subprocess.check_output(command, text=True, timeout=3 * PATIENCE)
        self.assertIn("ran dry at 86.7 s", printed)
        self.assertIn("</svg>", plot.read_text())


class SatelliteTest(served.Served):
    program = "SATELLITE"

    def test_a_command_shows_in_the_telemetry(self):
        start = MonotonicTime.create(2030, 3, 20, 12, 0, 0, 0)
        self.start({"array_power": 0}, start)  # or it would soon leave safe mode again
        self.sim.schedule_event(Duration(300), "command", "safe")
        self.sim.step_until(Duration(3 * 3600))
        packets = self.sim.try_read_events("telemetry")
        first_safe = next(packet for packet in packets if packet["mode"] == "safe")
        self.assertEqual(first_safe["time"], {"secs": start.secs + 300, "nanos": 0})


if __name__ == "__main__":
    unittest.main()
