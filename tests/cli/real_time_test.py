"""Real time, recording and replay, on examples/hardware_loop and over real sockets."""

import signal
import socket
import time
import unittest

from programs import BUILD, ProgramTest

CONTROLLER = BUILD / "examples/hardware_controller"


class HardwareLoop(ProgramTest):
    program = BUILD / "examples/hardware_loop"

    def start_plant(self, *arguments):
        """Returns once it answers."""
        self.peer = socket.socket(type=socket.SOCK_DGRAM)
        self.addCleanup(self.peer.close)
        self.peer.bind(("127.0.0.1", 0))
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            self.plant = probe.getsockname()
        self.address = "{}:{}".format(*self.plant)
        process = self.start("--listen", self.address, *arguments)
        self.peer.connect(self.plant)
        self.peer.settimeout(60)
        while process.poll() is None:
            try:
                self.assertEqual(self.ask(b"0"), "20\n")
                return process
            except ConnectionRefusedError:
                time.sleep(0.01)
        raise AssertionError(process.communicate())

    def ask(self, datagram):
        self.peer.send(datagram)
        return self.peer.recv(100).decode()

    def test_it_warms_up_and_refuses_what_is_no_number(self):
        self.start_plant("--real-time=1000")
        for datagram in (b"", b"hot", b"nan", b"1e999", b"5 W", b"5\0", b"\xff" * 9000):
            self.assertIn("error", self.ask(datagram))
        self.assertEqual(self.ask(b" 100.0\r\n"), "20\n")
        time.sleep(0.2)
        self.assertTrue(39 < float(self.ask(b"100")) <= 40)

    def test_a_session_replays_to_the_same_fingerprint_with_no_socket(self):
        plant = self.start_plant("--real-time=20", "--record", "a.rec", "--fingerprint")
        self.program, own = CONTROLLER, self.program
        report, _ = self.run_program("--plant", self.address, "--real-time=20", "--until", "5s")
        self.program = own
        self.assertIn("temperature", report)
        self.assertGreater(float(self.ask(b"0")), 20)
        plant.send_signal(signal.SIGINT)
        recorded, _ = plant.communicate()
        self.assertIn("fingerprint=", recorded)
        with socket.socket(type=socket.SOCK_DGRAM) as squatter:
            squatter.bind(self.plant)
            for threads in ("1", "2", "8"):
                options = ("--listen", self.address, "--threads", threads, "--always-share")
                replayed = self.run_program("--replay", "a.rec", "--fingerprint", *options)
                self.assertEqual(replayed, (recorded, ""))
            self.assert_refused(["--listen", self.address], "address already in use", code=1)
        self.assert_refused(["--replay", "a.rec", "--set", "loss=4"], "parameter loss is 5")
        self.assert_refused(["--replay", "a.rec", "--fault", "freeze tank.heat"], "other faults")

    def test_a_replay_needs_the_same_members_set(self):
        self.run_program("--listen=0", "--until=1ms", "--record=a.rec", "--set=tank.ambient=5")
        self.run_program("--replay=a.rec", "--set=tank.ambient = 5")
        for given, told in (([], "nothing"), (["--set=tank.ambient=6"], "tank.ambient=6")):
            cause = f"sets tank.ambient=5, and this run sets {told}"
            self.assert_refused(["--replay=a.rec", *given], cause)

    def test_a_kill_loses_no_command_that_was_answered(self):
        plant = self.start_plant("--record", "a.rec")
        answers = [self.ask(b"2000") for _ in range(20)]
        plant.kill()
        plant.wait()
        output, errors = self.run_program("--replay", "a.rec")
        self.assertIn("commands: 21\n", output)
        self.assertAlmostEqual(float(output.split()[3]), float(answers[-1]), delta=0.01)
        self.assertIn("cut short", errors)

    def test_ticks_are_paced_and_their_lag_is_reported(self):
        start = time.monotonic()
        options = ("--listen", "0", "--real-time=10", "--until", "1s", "--tick", "100ms", "--lag")
        output, _ = self.run_program(*options)
        self.assertGreaterEqual(time.monotonic() - start, 0.1)
        self.assertIn("of 10 instants", output)

    def test_the_lag_of_a_bench_that_paces_itself_is_reported(self):
        output, _ = self.run_program("--listen=0", "--until=3ms", "--tick=1ms", "--lag")
        self.assertIn("of 3 instants", output)

    def test_an_overrun_can_fail_the_run(self):
        options = ["--listen", "0", "--real-time=1e9", "--tick", "1ns", "--overrun", "fail"]
        self.assert_refused(options, "behind the wall clock", code=1)

    def test_bad_options_are_refused(self):
        (self.folder / "text").write_text("This is a file of some other kind.")
        for arguments, cause in [
            (["--real-time=0"], "above zero"),
            (["--real-time=nan"], "real-time"),
            (["--real-time=1e30"], "1e9"),
            (["--tick", "0s"], "above zero"),
            (["--overrun", "slip"], "--real-time"),
            (["--watchdog", "1us"], "at least 1 ms"),
            (["--listen", "nowhere"], "bad address"),
            (["--replay", "missing"], "missing"),
            (["--replay", "text"], "not a Tactus recording"),
            (["--replay", "text", "--record", "text"], "text"),
        ]:
            self.assert_refused(arguments, cause)


class Talker(ProgramTest):
    program = BUILD / "tests/cli/talker"

    def test_a_replay_sends_nothing_to_a_bridge_that_the_bench_opens(self):
        output, _ = self.run_program("--opens", "--until=2ms", "--record=a.rec")
        self.assertEqual(output, f"{0:099}\n{1:099}\nover\n")
        self.assertEqual(self.run_program("--opens", "--replay=a.rec"), ("over\n", ""))

    def test_the_programs_own_end_does_not_apply_to_a_replay(self):
        self.run_program("--listens", "--until=31s", "--save=a")
        recorded, _ = self.run_program("--listens", "--restore=a", "--until=32s", "--record=a.rec")
        self.assertEqual(self.run_program("--restore=a", "--replay=a.rec"), (recorded, ""))
        self.assert_refused(["--restore=a", "--replay=a.rec", "--batch-means"], "needs --until")


class Watchdog(ProgramTest):
    program = BUILD / "tests/cli/stuck"

    def test_a_handler_that_never_returns_ends_the_program(self):
        self.assert_refused(["--watchdog", "200ms"], "at 1 s in sleeper: a handler is stuck", 1)

    def test_a_replay_is_stuck_in_the_same_place(self):
        for option in ("--record", "--replay"):
            self.assert_refused(["--watchdog", "200ms", option, "a.rec"], "at 1 s in sleeper", 1)


class Queue(ProgramTest):
    program = BUILD / "examples/mm1"

    def test_a_refused_run_leaves_every_file_as_it_was(self):
        self.run_program("--until=9s", "--record=a.rec", "--save=nine")
        old = ["--trace=t.csv", "--graph=g.dot", "--record=b.rec", "--save=s", "--csv=c.csv"]
        for name in ["text", *(option.split("=")[1] for option in old)]:
            (self.folder / name).write_text("This is a file of some other kind.")
        before = self.files()
        for arguments, cause in [
            (["--replay=text"], "not a Tactus recording"),
            (["--replay=a.rec", "--seed=99"], "another bench"),
            (["--restore=text"], "not a Tactus checkpoint"),
            (["--restore=nine", "--until=1s"], "already at 9 s"),
            (["--until=1s", "--warm-up=2s"], "leaves nothing"),
            (["--until=1s", "--trace-path=nowhere"], "matches no port"),
            (["--until=1s", "--fault=drop nowhere"], "nowhere"),
        ]:
            self.assert_refused([*old, "--trace=new.vcd", *arguments], cause)
            self.assertEqual(self.files(), before, arguments)

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def test_a_replay_has_the_warm_up_and_needs_the_faults(self):
        fault = ("--fault", "drop sink.in p=0.1")
        recorded = self.run_program("--until=99s", "--warm-up=50s", "--record=a.rec", *fault)
        retyped = ("--fault", " drop  sink.in p=.10")
        replayed = self.run_program("--replay=a.rec", "--trace=a.jsonl", *retyped)
        self.assertEqual(replayed, recorded)
        self.assert_refused(["--replay=a.rec"], "other faults")
        self.assert_refused(["--replay=a.rec", "--warm-up=50s", *fault], "--warm-up")


if __name__ == "__main__":
    unittest.main()
