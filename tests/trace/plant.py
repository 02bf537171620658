"""Runs the program in plant.c, in a folder of the test's own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path


class PlantTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command, status=0, **options):
        """Returns what it printed: its errors too, if it is to fail."""
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, check=False, timeout=60, **options
        )
        errors = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, errors)
        return done.stdout.decode(errors="replace") + (errors if status else "")

    def plant(self, *arguments, **options):
        return self.call(os.environ["PLANT"], *arguments, **options)

    def tactus(self, *arguments, **options):
        return self.call(os.environ["TACTUS"], *arguments, **options)

    def trace(self, name, *arguments, status=0):
        self.plant("--trace", name, *arguments, status=status)
        return (self.folder / name).read_text(encoding="utf-8")

    def entries(self, *arguments, status=0):
        text = self.trace("run.jsonl", *arguments, status=status)
        return [json.loads(line) for line in text.splitlines()]
