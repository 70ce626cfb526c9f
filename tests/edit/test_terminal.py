"""Drives `texkit edit` through a pseudo-terminal, and reads its screen with pyte."""

import fcntl
import json
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time
import unittest
from pathlib import Path

import pyte
from PIL import Image

from support import TEXKIT, TestCase

UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
BANDS = """{"ease": "constant", "stops": [
  {"position": 0, "color": "#0000ff"}, {"position": "90deg", "color": "#ff0000"}]}
"""
FLAT = ["--light", "1,0,0", "--ambient", "black", "--specular-color", "black"]


def mouse(column, row, button=0, final="M"):
    return f"\x1b[<{button};{column + 1};{row + 1}{final}"


def click(column, row, button=0):
    return mouse(column, row, button) + mouse(column, row, button, "m")


class Session:
    def __init__(self, arguments):
        self.ours, self.theirs = pty.openpty()
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(80, 24)
        self.modes = termios.tcgetattr(self.theirs)
        self.process = subprocess.Popen(
            ["setsid", "--ctty", TEXKIT, "edit", *arguments],
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=self.theirs,
            env={"PATH": os.environ["PATH"], "TERM": "xterm", "COLORTERM": "truecolor"},
        )

    def close(self):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        for end in self.ours, self.theirs:
            if end is not None:
                os.close(end)
        self.ours = self.theirs = None

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.ours, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def read(self):
        while select.select([self.ours], [], [], 0.01)[0]:
            data = os.read(self.ours, 1 << 16)
            self.output += data
            self.stream.feed(data)

    def until(self, condition):
        deadline = time.monotonic() + 20
        while time.monotonic() < deadline:
            has_ended = self.process.poll() is not None
            self.read()
            if (
                self.output.rfind(b"\x1b[?2026h") <= self.output.rfind(b"\x1b[?2026l")
                and condition()
            ):
                return
            if has_ended:
                break
        raise AssertionError("\n" + "\n".join(self.screen.display))

    def find(self, text):
        """The cell where `text` starts, or None."""
        lines = enumerate(self.screen.display)
        return next(((line.index(text), row) for row, line in lines if text in line), None)

    def send(self, keys, expected=""):
        os.write(self.ours, keys.encode())
        self.until(lambda: self.find(expected))

    def leave(self, keys):
        os.write(self.ours, keys.encode())
        self.until(lambda: self.process.poll() is not None)
        self.read()
        return self.process.returncode

    def sides(self):
        """The colours of the model's left and right."""
        return [self.screen.buffer[9][column].fg for column in (8, 26)]


class Editor(TestCase):
    def start(self, *arguments, text=BANDS, expected="q quit"):
        Path("f.json").write_text(text)
        session = Session(arguments or ["f.json", *FLAT])
        self.addCleanup(session.close)
        session.send("", expected)
        return session

    def test_anime_skin_becomes_a_night_ramp_by_the_keys_on_screen(self):
        session = self.start("night.json", "--ramp", "anime-skin", "--mesh", "torus")
        for hint in "↑↓ setting", "←→ adjust", "Enter type", "s save", "all stops", "new file":
            self.assertIsNotNone(session.find(hint), hint)
        session.send(DOWN * 7 + LEFT * 30 + DOWN * 2 + "\r270\r", "unsaved changes")
        session.send("s", "Saved night.json")
        self.assertEqual(session.leave("q"), 0)
        self.texkit("ramp", "night.json", "-o", "night.png")
        with Image.open("night.png") as image:
            colors = [image.getpixel((x, 0)) for x in range(256)]
        self.assertTrue(all(red < blue < 200 for red, _, blue in colors), colors)

    def test_the_model_follows_an_edit_its_undoing_and_the_saved_look(self):
        session = self.start()
        self.assertEqual(session.sides(), ["0000ff", "ff0000"])
        for keys, right in [
            (DOWN + "\rlimf\x7fe\r", "00ff00"),
            (" ", "ff0000"),
            (" ", "00ff00"),
            ("u", "ff0000"),
            ("U", "00ff00"),
        ]:
            session.send(keys)
            session.until(lambda right=right: session.sides() == ["0000ff", right])

    def test_bad_text_is_explained_and_can_be_fixed(self):
        session = self.start()
        session.send(DOWN + "\rtann\r", '"tann"')
        session.send("\x7f", "color: tan")
        session.send("\rs", "Saved")
        self.assertEqual(Path("f.json").read_text(), BANDS.replace("#ff0000", "tan"))

    def test_the_mouse_chooses_drags_adds_and_saves(self):
        session = self.start()
        session.send(click(8, 9), "stop 1 of 2")
        session.send(click(26, 9), "stop 2 of 2")
        column, row = session.find("▲")
        session.send(mouse(column, row) + mouse(60, row, 32) + mouse(79, row, 32), "0deg")
        session.until(lambda: session.sides() == ["0000ff", "0000ff"])
        session.send(click(*session.find("undo")), "90deg")
        session.send(click(*session.find(">")), "89deg")
        session.send(click(20, row, 2), "stop 2 of 3")
        session.send(click(*session.find("s save")), "Saved")
        self.assertEqual(len(json.loads(Path("f.json").read_text())["stops"]), 3)

    def test_the_model_shows_the_chosen_row(self):
        rows = {"rows": [{"name": "day", "stops": ["red"]}, {"name": "夜", "stops": ["blue"]}]}
        session = self.start("f.json", *FLAT, "--ramp-row", "夜", text=json.dumps(rows))
        self.assertEqual(session.sides(), ["0000ff", "0000ff"])
        session.send("r", "row 1 of 2: day")
        self.assertEqual(session.sides(), ["ff0000", "ff0000"])

    def test_a_materials_recipe_is_adjusted(self):
        Image.effect_noise((64, 64), 50).save("h.png")
        text = '{"normal": {"height-map": "h.png", "depth": "1%"}}'
        session = self.start("f.json", text=text)
        before = [session.screen.buffer[9][column] for column in range(30)]
        session.send("\r9%\rs", "Saved")
        self.assertNotEqual([session.screen.buffer[9][column] for column in range(30)], before)
        self.assertEqual(Path("f.json").read_text(), text.replace("1%", "9%"))

    def test_a_click_chooses_a_part(self):
        Path("m.mtl").write_text("newmtl a\nKd 1 1 1\nnewmtl b\nKd 1 1 1\n")
        corners = "".join(f"v {x} {y} 0\n" for x in (-1, 0, 1) for y in (-1, 1))
        Path("m.obj").write_text(
            f"mtllib m.mtl\n{corners}usemtl a\nf 1 3 4 2\nusemtl b\nf 3 5 6 4\n"
        )
        material = {"mesh": "m.obj", "ramp": {"stops": ["red"]}}
        session = self.start(text=json.dumps(material))
        self.assertIsNotNone(session.find("all parts"))
        session.send(click(22, 9), "part b")
        session.send(DOWN + "\rblue\rs", "Saved")
        self.assertEqual([session.screen.buffer[9][x].fg for x in (12, 22)], ["ff0000", "0000ff"])
        parts = {"parts": {"b": {"ramp": {"stops": ["blue"]}}}}
        self.assertEqual(json.loads(Path("f.json").read_text()), material | parts)
        session.send("p", "all parts")
        session.send("p", "part a")

    def test_keys_focus_pan_and_cast_shadows(self):
        quads = {"left": (-2, -1, 0), "right": (1, 2, 0), "awning": (2, 3, 1)}
        Path("m.obj").write_text(
            "".join(
                f"o {name}\nv {a} -1 {z}\nv {b} -1 {z}\nv {b} 1 {z}\nv {a} 1 {z}\nf -4 -3 -2 -1\n"
                for name, (a, b, z) in quads.items()
            )
        )
        session = self.start("f.json", *FLAT, "--mesh", "m.obj", "--light", "1,0,1")

        def middle(color):
            row = session.screen.buffer[8]
            session.until(lambda: (row[16].fg if row[16].data.strip() else None) == color)

        middle(None)
        session.send("ff", "Focus: right")
        middle("ff0000")
        session.send("h")
        middle("0000ff")
        session.send("W" * 20)
        middle(None)

    def test_a_texture_that_goes_missing_is_named_at_once(self):
        Image.new("RGB", (8, 8), "white").save("a.png")
        Path("r.json").write_text(BANDS)
        session = self.start("f.json", *FLAT, "--ramp", "r.json", text='{"albedo": "a.png"}')
        session.send("s", "Saved")
        Path("a.png").unlink()
        session.send("", "a.png: cannot open")
        self.assertEqual(session.sides(), ["0000ff", "ff0000"])

    def test_leaving_with_changes_asks(self):
        for key, answer, position in [("q", "n", "90deg"), ("\x03", "y", "89deg")]:
            session = self.start()
            session.send(RIGHT + key, "Save the changes")
            session.send("\x1b", "q quit")
            self.assertEqual(session.leave(key + answer), 0)
            self.assertEqual(Path("f.json").read_text(), BANDS.replace("90deg", position))

    def test_another_programs_change_is_followed_but_never_overwritten_in_silence(self):
        session = self.start()
        Path("f.json").write_text("{ broken")
        session.send("", "line 1")
        self.assertEqual(session.sides(), ["0000ff", "ff0000"])
        Path("f.json").write_text(BANDS.replace("ff0000", "00ff00"))
        session.until(lambda: session.sides() == ["0000ff", "00ff00"])
        session.send(RIGHT, "unsaved changes")
        Path("f.json").write_text(BANDS)
        session.send("s", "o overwrite")
        self.assertEqual(Path("f.json").read_text(), BANDS)
        session.send("o", "Saved")
        self.assertIn('"89deg", "color": "#00ff00"', Path("f.json").read_text())

    def test_it_follows_a_resize(self):
        session = self.start()
        for size, text in [((20, 5), "too"), ((1, 1), ""), ((120, 40), "q quit")]:
            session.resize(*size)
            session.send("", text)
        self.assertGreaterEqual(session.find("q quit")[1], 38)

    def test_the_terminal_is_restored_after_any_end(self):
        for ending in None, signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT:
            session = self.start()
            if ending:
                session.process.send_signal(ending)
            self.assertEqual(session.leave("" if ending else "q"), -ending if ending else 0)
            self.assertEqual(termios.tcgetattr(session.theirs), session.modes)
            self.assertTrue(session.output.endswith(b"\x1b[?25h\x1b[?1049l"))

    def cut_off(self, session, keys=RIGHT, position="89deg", ending=None):
        session.send(keys, position)
        if ending:
            session.process.send_signal(ending)
        else:
            session.hang_up()
        self.assertNotEqual(session.process.wait(20), 0)
        self.assertEqual(Path("f.json").read_text(), BANDS)

    def test_unsaved_changes_outlast_any_end_and_are_offered(self):
        for ending in None, signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT:
            self.cut_off(self.start(), ending=ending)
            session = self.start(expected="Restore the changes")
            session.send("y", "unsaved changes")
            session.send("s", "Saved")
            self.assertEqual(Path("f.json").read_text(), BANDS.replace("90deg", "89deg"))
            self.assertEqual(os.listdir(), ["f.json"])

    def test_changes_that_were_put_off_are_not_replaced_by_later_ones(self):
        self.cut_off(self.start())
        self.cut_off(self.start(expected="Restore"), "\x03" + RIGHT * 2, "88deg")
        self.assertIn("89deg", Path("f.json.unsaved").read_text())
        self.assertIn("88deg", Path("f.json.unsaved-2").read_text())
        self.assertEqual(self.start(expected="Restore").leave("nq"), 0)
        self.assertEqual(sorted(os.listdir()), ["f.json", "f.json.unsaved"])

    def test_changes_that_cannot_be_restored_stay_on_disk(self):
        Path("f.json.unsaved").write_text('{"stops": ["tann"]}')
        session = self.start(expected="Restore")
        session.send("y", "tann")
        self.assertEqual(session.leave("q"), 0)
        self.assertTrue(Path("f.json.unsaved").exists())

    def test_unsaved_changes_never_go_through_a_link(self):
        Path("f.json.unsaved").symlink_to("notes.txt")
        self.cut_off(self.start())
        self.assertEqual(sorted(os.listdir()), ["f.json", "f.json.unsaved", "f.json.unsaved-2"])

    def test_a_files_text_cannot_reach_the_terminal(self):
        rows = [{"name": "\x1b]0;title\x07", "stops": ["red"]}, {"stops": ["red"]}]
        session = self.start(text=json.dumps({"rows": rows}))
        self.assertNotIn(b"\x1b]0", session.output)

    def test_it_needs_a_terminal(self):
        self.assertIn(b"terminal", self.texkit("edit", "f.json", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
