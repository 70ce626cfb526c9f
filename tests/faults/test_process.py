"""What can befall a running texkit. The output is always the old file or the whole new one."""

import os
import resource
import signal
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

from faults import contents, injecting, save_noise

from support import SANITIZED, TEXKIT, TestCase

OLD = {"out/a.png": b"old"}
PIPE = subprocess.PIPE


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def file_systems():
    """Environments with nameless files, and without."""
    yield os.environ
    if os.environ.get("TEXKIT_SANITIZE") != "thread":
        yield injecting(NO_TMPFILE=1)


class Writing(TestCase):
    def setUp(self):
        super().setUp()
        save_noise("in.png", 1024, compress_level=0)
        os.mkdir("out")
        Path("out/a.png").write_bytes(b"old")

    def start_writing(self, environment):
        """Gives texkit most of its input. It cannot take that in without writing."""
        command = [TEXKIT, "mask", "-", "-o", "out/a.png", "--threads", "2"]
        process = self.enterContext(subprocess.Popen(command, stdin=PIPE, env=environment))
        process.stdin.write(Path("in.png").read_bytes()[:-300000])
        process.stdin.flush()
        return process

    def test_full_disk(self):
        for environment in file_systems():
            for name in "a.png", "b.jpg", "b.tga", "b.bmp", "b.dds", "b.ktx2":
                result = self.texkit(
                    *f"mask in.png -o out/{name}".split(),
                    status=2,
                    env=environment,
                    preexec_fn=limited(resource.RLIMIT_FSIZE, 100000),
                )
                self.assertIn(f"out/{name}: cannot write", result.stderr.decode())
                self.assertEqual(contents("out"), OLD)
        result = self.texkit("ramp", "warm-cool", "-o", "/dev/full", status=2)
        self.assertIn("No space left", result.stderr.decode())

    def test_closed_pipe(self):
        command = [TEXKIT, "mask", "in.png", "-o", "-"]
        with subprocess.Popen(command, stdout=PIPE, stderr=PIPE) as process:
            process.stdout.close()
            self.assertIn(b"standard output: cannot write", process.stderr.read())
        self.assertEqual(process.returncode, 2)

    def test_kill(self):
        process = self.start_writing(os.environ)
        process.kill()
        process.wait()
        self.assertEqual(Path("out/a.png").read_bytes(), b"old")
        try:
            os.close(os.open("out", os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            self.skipTest("this file system has no nameless files")
        self.assertEqual(contents("out"), OLD)

    def test_interrupt(self):
        for environment in file_systems():
            for number in signal.SIGINT, signal.SIGTERM:
                process = self.start_writing(environment)
                self.assertEqual(len(contents("out")), 2 if "NO_TMPFILE" in environment else 1)
                process.send_signal(number)
                process.stdin.close()
                self.assertEqual(process.wait(), -number)
                self.assertEqual(contents("out"), OLD)

    def test_rivals_for_one_output(self):
        self.texkit("mask", "in.png", "-o", "expected.png")
        for environment in file_systems():
            command = [TEXKIT, "mask", "in.png", "-o", "out/a.png"]
            rivals = [subprocess.Popen(command, env=environment) for _ in range(4)]
            self.assertEqual([rival.wait() for rival in rivals], [0] * 4)
            self.assertTrue(contents("out") == {"out/a.png": Path("expected.png").read_bytes()})

    def test_large_output_over_its_own_input(self):
        self.texkit("mask", "in.png", "-o", "expected.png")
        self.texkit("mask", "in.png", "-o", "in.png")
        self.assertTrue(Path("in.png").read_bytes() == Path("expected.png").read_bytes())


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def headers_declaring(side):
    """For each format, a few bytes that promise a square of that side."""
    ihdr = png_chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    idat = png_chunk(b"IDAT", zlib.compress(bytes(999)))
    yield b"\x89PNG\r\n\x1a\n" + ihdr + idat + png_chunk(b"IEND", b"")
    frame = b"\xff\xc0" + struct.pack(">HBHH", 11, 8, side, side) + b"\1\1\x11\0"
    yield b"\xff\xd8" + frame + b"\xff\xda\0\x08\1\1\0\0\x3f\0"
    yield b"\0\0\x0a" + bytes(9) + struct.pack("<HHBB", side, side, 32, 0) + b"\xffbgra"
    yield b"BM" + bytes(8) + struct.pack("<IIiiHH", 54, 40, side, side, 1, 24) + bytes(30)
    yield b"8BPS\0\1" + bytes(6) + struct.pack(">HIIHH", 3, side, side, 8, 3) + bytes(20)
    tags = (256, side), (257, side), (258, 8), (262, 1), (273, 8), (279, side * side)
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags)
    yield b"II*\0\x08\0\0\0" + struct.pack("<H", len(tags)) + entries + bytes(4)


@unittest.skipIf(SANITIZED, "a sanitizer needs terabytes of address space")
class Limits(TestCase):
    def refusal(self, *arguments):
        def cap():
            limited(resource.RLIMIT_AS, 100 << 20)()
            limited(resource.RLIMIT_CPU, 2)()

        result = self.texkit(*arguments, "--threads", 1, "-o", "out.png", status=2, preexec_fn=cap)
        self.assertFalse(Path("out.png").exists())
        return result.stderr.decode()

    def test_images_past_the_limits(self):
        for side in 60000, 16385:
            for header in headers_declaring(side):
                Path("in").write_bytes(header)
                self.assertIn(f"{side}x{side} is past the limit", self.refusal("mask", "in"))

    def test_images_that_only_claim_to_be_large(self):
        for header in headers_declaring(16384):
            Path("in").write_bytes(header)
            self.assertRegex(self.refusal("mask", "in"), "cut off|damaged")

    def test_text_and_stops_past_the_limits(self):
        Path("long.json").write_text(" " * (16 << 20) + "{}")
        self.assertIn("16 MiB", self.refusal("ramp", "long.json"))
        Path("many.json").write_text('{"stops": [' + '"red",' * 4096 + '"red"]}')
        self.assertRegex(self.refusal("ramp", "many.json"), "4,?096")

    def test_outputs_past_the_limits(self):
        save_noise("in.png", 4)
        self.assertIn("limit", self.refusal("convert", "in.png", "--resize", "20000x20000"))
        self.assertIn("limit", self.refusal("ramp", "warm-cool", "--width=32768", "--height=9000"))


if __name__ == "__main__":
    unittest.main()
