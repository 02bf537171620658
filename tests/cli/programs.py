"""Runs real programs, each test in an empty folder of its own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["TACTUS_BUILD"])
SAMPLE = BUILD / "tests/cli/sample"
LEAKY = BUILD / "tests/cli/leaky"
SATELLITE = BUILD / "examples/satellite"
IS_WINDOWS = (BUILD / "src/libtactus.dll").exists()


class ProgramTest(unittest.TestCase):
    program = SAMPLE

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        process = subprocess.Popen(
            [self.program, *arguments], cwd=self.folder, text=True, errors="replace", **options
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def run_program(self, *arguments, code=0, **options):
        """Returns its standard output and standard error."""
        process = self.start(*arguments, **options)
        output, errors = process.communicate(timeout=120)
        self.assertEqual(process.returncode, code, errors)
        return output, errors

    def results(self, *arguments):
        """Returns the lines of name=value that it prints."""
        output, errors = self.run_program(*arguments)
        self.assertEqual(errors, "")
        return dict(line.split("=", 1) for line in output.splitlines())

    def assert_refused(self, arguments, cause, code=2):
        with self.subTest(arguments=arguments):
            output, errors = self.run_program(*arguments, code=code)
            self.assertIn(cause, errors)
            self.assertEqual((output, errors.count("\n")), ("", 1))
