"""What the server's tests share: a real server, and either of the real clients."""

import asyncio
import os
import re
import subprocess
import tempfile
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nexosim
import nexosim.aio
from nexosim.time import Duration

PATIENCE = 20  # seconds; only a failing test waits that long
LONG = Duration(PATIENCE)
MIB = 1 << 20
ROOT = Path(__file__).resolve().parents[2]


def documented_scripts():
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs/remote.md").read_text(), re.S)


def milliseconds(count):
    return Duration.create(milliseconds=count)


class AsyncClient:
    """The asyncio client behind the blocking one's face, so that one test serves for both."""

    def __init__(self, address):
        async def connect():
            return nexosim.aio.Simulation(address)

        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever)
        self.thread.start()
        self.client = self.wait(connect())

    def wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(PATIENCE)

    def __getattr__(self, name):
        return lambda *given, **named: self.wait(getattr(self.client, name)(*given, **named))

    def close(self):
        self.wait(self.client.aclose())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()


class Served(unittest.TestCase):
    """Each test has its own server, which must then shut down cleanly on SIGTERM."""

    program = "LABORATORY"
    options = ()
    connect = nexosim.Simulation

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.pool = self.enterContext(ThreadPoolExecutor(8))
        self.serve(f"unix:{self.folder}/socket", *self.options)

    def serve(self, address, *options):
        command = [os.environ[self.program], "--serve", address, *options]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.server.kill)
        with self.server.stdout as output:
            self.address = output.readline().removeprefix("serving on ").strip()
        self.assertTrue(self.address)
        self.sim = self.connect(self.address)
        self.addCleanup(self.sim.close)
        self.addCleanup(self.stop, self.server)

    def stop(self, server):
        server.terminate()
        self.assertEqual(server.wait(PATIENCE), 0)

    def start(self, configuration=None, *time):
        self.sim.build(configuration)
        self.sim.init(*time)

    def refused(self, error, cause, call, *arguments):
        with self.assertRaises(error) as caught:
            call(*arguments)
        self.assertIn(cause, str(caught.exception))

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.001)

    def run_for_ever(self):
        """Starts a Run that only a halt ends, and returns its future once it has begun."""
        before = self.sim.time()
        self.sim.schedule_event(milliseconds(1), "nothing", None, milliseconds(1))
        run = self.pool.submit(self.sim.run)
        self.wait_until(lambda: self.sim.time() > before)
        return run

    def raises(self, error, call, *arguments):
        try:
            call(*arguments)
        except error:
            return True
        return False

    def wait_for_event(self, sink):
        """Starts a ReadEvent, and returns its future once the server holds the call."""
        read = self.pool.submit(self.sim.read_event, sink, LONG)
        race = nexosim.exceptions.SinkReadRaceError
        self.wait_until(lambda: self.raises(race, self.sim.enable_sink, sink))
        return read
