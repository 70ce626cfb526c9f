"""What the Python suites share. They exist to ask tools that we did not write."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TEXKIT = os.environ["TEXKIT"]
SOURCE = Path(__file__).resolve().parents[2]
SANITIZED = bool(os.environ.get("TEXKIT_SANITIZE"))
SKIPPED = 77


def data_folder():
    """TEXKIT_TEST_DATA. Without it, the whole suite reports itself skipped."""
    if not os.environ.get("TEXKIT_TEST_DATA"):
        sys.exit(SKIPPED)
    return Path(os.environ["TEXKIT_TEST_DATA"])


def manual_rows(page):
    """The cells of every table row in docs/PAGE, for a suite that holds the manual to its word."""
    lines = (SOURCE / "docs" / page).read_text().splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:1] == "|"]


class TestCase(unittest.TestCase):
    """Runs each test in an empty folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="texkit-test-")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def texkit(self, *arguments, status=0, **options):
        result = subprocess.run(
            [TEXKIT, *map(str, arguments)], capture_output=True, check=False, **options
        )
        self.assertEqual(result.returncode, status, result.stderr.decode(errors="replace"))
        return result
