"""However the viewer ends, the terminal is left as it was found."""

import os
import pty
import resource
import signal
import subprocess
import termios
import unittest

from support import SANITIZED, TEXKIT, TestCase

ENTER, LEAVE = b"\x1b[?1049h", b"\x1b[?1049l"
ENDINGS = [signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGABRT]
# A sanitizer answers these itself.
CRASHES = [] if SANITIZED else [signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE]


def read_until(terminal, words):
    shown = b""
    while words not in shown:
        shown += os.read(terminal, 1 << 16)


class Console(TestCase):
    def test_signals_and_crashes_restore_the_terminal(self):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.alarm(300)
        for ending in ENDINGS + CRASHES:
            with self.subTest(ending.name):
                signal.signal(ending, signal.SIG_DFL)
                ours, theirs = pty.openpty()
                self.addCleanup(os.close, ours)
                self.addCleanup(os.close, theirs)
                usual = termios.tcgetattr(theirs)
                command = [TEXKIT, "preview", "--interactive", "--display", "ascii"]
                with subprocess.Popen(command, stdin=theirs, stdout=theirs) as viewer:
                    read_until(ours, ENTER)
                    self.assertNotEqual(termios.tcgetattr(theirs), usual)
                    viewer.send_signal(ending)
                    read_until(ours, LEAVE)
                self.assertEqual(viewer.returncode, -ending)
                self.assertEqual(termios.tcgetattr(theirs), usual)


unittest.main()
