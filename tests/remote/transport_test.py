"""The gRPC transport over real sockets, with grpcio and with clients that behave badly."""

import asyncio
import os
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import grpc
import nexosim
import nexosim.aio
from frames import (
    ACK,
    DATA,
    GOAWAY,
    GREETING,
    HEADERS,
    PING,
    SETTINGS,
    call_frames,
    cancel_frame,
    frame,
    headers_frame,
    prefix,
)
from nexosim._proto.simulation_pb2 import EventKey, RestoreRequest
from nexosim.time import MonotonicTime

PATIENCE = 20  # seconds; only a failing test waits that long
KIB, MIB = 1 << 10, 1 << 20


def message(payload):
    return RestoreRequest(state=payload).SerializeToString()


def inflation(size):
    return EventKey(subkey1=size).SerializeToString()


def read_to_end(connection):
    with connection.makefile("rb") as stream:
        return stream.read()


def read_frame(stream):
    header = stream.read(9)
    return header[3], stream.read(int.from_bytes(header[:3], "big"))


def kinds_in_answer(connection, frames):
    """Sends the frames, and returns the kinds of those that the server sends for them."""
    connection.sendall(frames + frame(PING, 0, 0, b"ordinary"))
    kinds = set()
    with connection.makefile("rb") as stream:
        for last in (b"ordinary", b"the last"):  # a ping's answer may overtake others
            while (answer := read_frame(stream)) != (PING, last):
                kinds.add(answer[0])
            if last == b"ordinary":
                connection.sendall(frame(PING, 0, 0, b"the last"))
    return kinds


class Mocked:
    """Each test has its own server, which must exit with every call settled and nothing held."""

    def start(self, *arguments):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "s"
        command = [os.environ["MOCK_SERVER"], self.listen_on(), *arguments]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.server.kill)
        self.addCleanup(self.stop, self.server)
        with self.server.stdout as output:
            self.address = output.readline().strip()
        self.assertTrue(self.address)
        self.channel = self.new_channel()

    def setUp(self):
        self.start()

    def stop(self, server):
        server.terminate()
        self.assertEqual(server.wait(PATIENCE), 0)

    def new_channel(self):
        options = [("grpc.default_authority", "localhost"), ("grpc.use_local_subchannel_pool", 1)]
        channel = grpc.insecure_channel(self.address, options)
        self.addCleanup(channel.close)
        return channel

    def begin(self, method, request=b"", channel=None, timeout=PATIENCE):
        stub = (channel or self.channel).unary_unary(f"/simulation.v1.Simulation/{method}")
        return stub.future(request, timeout)

    def call(self, method, request=b""):
        stub = self.channel.unary_unary(f"/simulation.v1.Simulation/{method}")
        return stub(request, PATIENCE)

    def connect(self, greeting=GREETING):
        connection = socket.socket(self.family)
        self.addCleanup(connection.close)
        connection.settimeout(PATIENCE)
        connection.connect(self.socket_name())
        if greeting:
            connection.sendall(greeting)
        return connection

    def counts(self):
        words = RestoreRequest.FromString(self.call("Report")).state.decode().split()
        return {name: int(count) for name, count in (word.split("=") for word in words)}

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(counts := self.counts()):
            self.assertLess(time.monotonic(), deadline, counts)
            time.sleep(0.001)
        return counts

    def expect(self, **expected):
        self.wait_until(lambda counts: expected.items() <= counts.items())

    def assert_fails(self, call, code, cause=""):
        self.assertEqual(call.code(), code, call.details())
        self.assertIn(cause, call.details())


class Transport(Mocked):
    def test_the_unmodified_client_is_answered(self):
        async def ask():
            async with nexosim.aio.Simulation(self.address) as simulation:
                return await simulation.time()

        with nexosim.Simulation(self.address) as simulation:
            self.assertEqual(simulation.time(), MonotonicTime(-12, 34))
        self.assertEqual(asyncio.run(ask()), MonotonicTime(-12, 34))

    def test_messages_of_any_size_come_back_whole(self):
        for size in (0, 1, 16376, 16377, 70000, 4 * MIB - 5):
            request = message(os.urandom(size))
            self.assertTrue(self.call("Echo", request) == request, size)
        self.expect(written=6, unwritten=0)

    def test_errors_name_their_cause_and_spare_the_connection(self):
        waiter = self.begin("Wait", message(b"kept"))
        self.expect(waiting=1)
        codes = grpc.StatusCode
        oversized = self.begin("Echo", bytes(16 * MIB + 1))
        self.assert_fails(oversized, codes.RESOURCE_EXHAUSTED, "the limit is 16777216")
        paths = self.begin("EchoPaths", b"\x0a\x00" * 2 * MIB)
        self.assert_fails(paths, codes.RESOURCE_EXHAUSTED, "no room to decode")
        self.assert_fails(self.begin("Nope"), codes.UNIMPLEMENTED, "/Nope")
        self.assert_fails(self.begin("Echo", b"\xff"), codes.INTERNAL, "not a valid")
        text = "5% é\n"
        self.assert_fails(self.begin("Refuse", f"\x12\6{text}".encode()), codes.UNAVAILABLE, text)
        self.call("Release")
        self.assertEqual(waiter.result(), message(b"kept"))

    def test_cancellations_and_deadlines_reach_the_owner(self):
        cancelled = self.begin("Hold")
        self.expect(waiting=1)
        cancelled.cancel()
        self.expect(cancelled=1, waiting=1, unwritten=0)
        self.assert_fails(self.begin("Wait", timeout=0.3), grpc.StatusCode.DEADLINE_EXCEEDED)
        self.expect(cancelled=2, unwritten=1)
        self.call("Release")
        self.expect(unwritten=2, written=0)

    def test_200_connections_wait_together(self):
        requests = [message(b"%d" % i) for i in range(200)]
        calls = [self.begin("Wait", request, self.new_channel()) for request in requests]
        self.expect(waiting=200)
        self.call("Release")
        self.assertEqual([call.result() for call in calls], requests)

    def test_a_connection_past_the_limit_is_told_so(self):
        self.start("2")
        self.expect(waiting=0)
        second = self.connect(GREETING + call_frames(1, "Wait"))
        self.expect(waiting=1)
        third = self.new_channel()
        refused = self.begin("Echo", b"", third)
        self.assert_fails(refused, grpc.StatusCode.RESOURCE_EXHAUSTED, "too many connections")
        greeted = [self.connect(b"").recv(1) != b"" for _ in range(40)]
        self.assertEqual(greeted, [True] * 31 + [False] * 9)
        self.assert_fails(self.begin("Echo", b"", self.new_channel()), grpc.StatusCode.UNAVAILABLE)
        second.close()
        self.expect(cancelled=1)
        self.assertEqual(self.begin("Echo", b"", third).result(), b"")

    def test_a_script_may_cancel_call_after_call(self):
        streams = range(1, 6000, 2)  # past the burst of 1000 at which nghttp2 would hang up
        cancelled = b"".join(call_frames(i, "Wait") + cancel_frame(i) for i in streams)
        self.connect(GREETING + cancelled + call_frames(6001, "Wait"))
        self.expect(waiting=1, cancelled=len(streams))

    def test_a_client_may_vanish_at_any_byte(self):
        whole = GREETING + call_frames(1, "Wait", message(b"hi"))
        for size in range(len(whole)):
            self.connect(whole[:size]).close()
        last = self.connect(whole)
        self.expect(waiting=1)
        last.close()
        self.expect(waiting=0, cancelled=1, unwritten=1)

    def test_a_client_that_never_reads_holds_bounded_memory(self):
        calls = b"".join(call_frames(2 * i + 1, "Inflate", inflation(MIB)) for i in range(300))
        deaf = self.connect(GREETING + calls)
        self.wait_until(lambda counts: counts["bytes"] > 16 * MIB)
        self.assertEqual(self.call("Echo", message(b"hi")), message(b"hi"))
        self.assertLess(self.counts()["bytes"], 34 * MIB)
        deaf.close()
        counts = self.wait_until(lambda counts: counts["bytes"] < 1000)
        self.assertGreater(counts["unwritten"], 16)

    def test_a_slow_reader_gets_every_reply(self):
        calls = b"".join(call_frames(2 * i + 1, "Inflate", inflation(MIB)) for i in range(20))
        with self.connect(GREETING + calls).makefile("rb") as slow:
            self.wait_until(lambda counts: counts["bytes"] > MIB)
            missing = 20 * (5 + len(message(bytes(MIB))))
            while missing:
                kind, payload = read_frame(slow)
                missing -= len(payload) if kind == DATA else 0
        self.expect(written=20, unwritten=0)

    def test_a_client_that_floods_without_reading_is_dropped(self):
        flooder = self.connect()
        with self.assertRaises(ConnectionError):
            for _ in range(1000):
                flooder.sendall(frame(PING, 0, 0, bytes(8)) * 10000)
        self.expect(waiting=0)

    def test_another_protocol_is_hung_up_on(self):
        answer = read_to_end(self.connect(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"))
        self.assertIn(b"bad client magic", answer)
        self.expect(waiting=0)

    def test_sigterm_ends_waiting_calls_and_frees_the_address(self):
        calls = [self.begin("Wait"), self.begin("Hold")]
        self.connect(GREETING + call_frames(1, "Inflate", inflation(MIB)) + call_frames(3, "Wait"))
        self.expect(waiting=3)
        self.stop(self.server)
        for call in calls:
            self.assert_fails(call, grpc.StatusCode.UNAVAILABLE)
        self.assertFalse(self.path.exists())


class TcpTest(Transport, unittest.TestCase):
    family = socket.AF_INET

    def listen_on(self):
        return "0"

    def socket_name(self):
        host, port = self.address.split(":")
        self.assertEqual(host, "127.0.0.1")
        return host, int(port)


class OnUnixSocket:
    family = socket.AF_UNIX

    def listen_on(self):
        return f"unix://{self.path}"

    def socket_name(self):
        return str(self.path)


class UnixTest(OnUnixSocket, Transport, unittest.TestCase):
    def test_a_broken_pipe_is_an_unwritten_reply_and_no_signal(self):
        connection = self.connect(GREETING + call_frames(1, "Wait"))
        self.expect(waiting=1)
        connection.shutdown(socket.SHUT_RD)
        self.call("Release")
        self.expect(unwritten=1, written=0, cancelled=0)


class LimitsTest(OnUnixSocket, Mocked, unittest.TestCase):
    """The default limits, each at its edge and just past it."""

    def connect_wide(self):
        """A connection that has accepted the server's larger window."""
        connection = self.connect(b"")
        kinds_in_answer(connection, GREETING)
        connection.sendall(frame(SETTINGS, ACK, 0, b""))
        return connection

    def hold(self, connection, stream, size):
        """Has an unfinished request hold `size` bytes in all. Returns whether there was room."""
        declared = size - self.call_bytes
        frames = headers_frame(stream, "Echo") + frame(DATA, 0, stream, prefix(declared))
        piece = frame(DATA, 0, stream, bytes(16384))
        pieces, rest = divmod(declared, 16384)
        frames += piece * pieces + frame(DATA, 0, stream, bytes(rest))
        return HEADERS not in kinds_in_answer(connection, frames)

    def setUp(self):
        super().setUp()
        idle = self.counts()["bytes"]
        with self.connect(b"") as connection:
            kinds_in_answer(connection, GREETING + headers_frame(1, "Echo"))
            self.call_bytes = self.counts()["bytes"] - idle
        self.expect(bytes=idle)

    def test_a_connection_may_hold_64_mib(self):
        connection = self.connect_wide()
        for stream in (1, 3, 5):
            self.assertTrue(self.hold(connection, stream, 16 * MIB))
        self.assertFalse(self.hold(connection, 7, 16 * MIB + 1))
        self.assertTrue(self.hold(connection, 9, 16 * MIB))

    def test_all_may_hold_256_mib_of_which_the_last_32_in_small_shares(self):
        self.start("600")  # 512 connections are too few to reach the limit
        large = [self.connect_wide() for _ in range(4)]
        for i in range(13):
            self.assertTrue(self.hold(large[i % 4], 2 * i + 1, 16 * MIB))
        self.assertFalse(self.hold(large[3], 101, 16 * MIB + 1))
        self.assertTrue(self.hold(large[3], 103, 16 * MIB))
        small = [self.connect_wide() for _ in range(513)]
        self.assertFalse(self.hold(small[0], 1, 64 * KIB + 1))
        for connection in small[1:]:
            self.assertTrue(self.hold(connection, 1, 64 * KIB))
        self.assertFalse(self.hold(small[0], 3, self.call_bytes))

    def test_512_connections_are_served(self):
        for _ in range(511):
            last = self.connect(GREETING + call_frames(1, "Wait"))
        self.expect(waiting=511)
        surplus = self.new_channel()
        refused = self.begin("Echo", b"", surplus)
        self.assert_fails(refused, grpc.StatusCode.RESOURCE_EXHAUSTED, "too many connections")
        last.close()
        self.expect(waiting=510)
        self.assertEqual(self.begin("Echo", b"", surplus).result(), b"")

    def test_the_client_queues_calls_past_1024(self):
        busy = self.new_channel()
        self.begin("Echo", b"", busy).result()  # so that it knows the limit
        calls = [self.begin("Wait", b"", busy) for _ in range(1025)]
        self.expect(waiting=1024)
        self.call("Release")
        self.expect(waiting=1)
        self.call("Release")
        self.assertEqual([call.result() for call in calls], [b""] * 1025)

    def test_a_connection_may_cancel_100_000_calls_a_second(self):
        connection = self.connect(GREETING + call_frames(1, "Wait"))
        self.assertNotIn(GOAWAY, kinds_in_answer(connection, cancel_frame(1) * 100_000))
        with self.assertRaises(ConnectionError):
            for _ in range(1000):
                connection.sendall(cancel_frame(1) * 10_000)
        self.expect(waiting=0, cancelled=1)


if __name__ == "__main__":
    unittest.main()
