"""`texkit bake` and its recipes, on the generated plate and hand."""

import json
import os
import pty
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import cv2
import numpy as np

from support import SKIPPED, SOURCE, TEXKIT, TestCase

sys.path.append(str(SOURCE / "tools/sample"))
import props

if b"Embree" in subprocess.check_output([TEXKIT, "--version"]).partition(b"without:")[2]:
    sys.exit(SKIPPED)

KEPT = tempfile.TemporaryDirectory()
PROPS = Path(KEPT.name)
props.write_props(PROPS)
PLATE = [PROPS / "plate_low.obj", "--high", PROPS / "plate_high.obj"]
HAND = [PROPS / "hand_low.obj", "--high", PROPS / "hand_high.obj"]
MAPS = "normal,object-normal,bent-normal,occlusion,curvature,thickness,height,position,id,albedo"
SQUARES = "v -1 0 0\nv 0 0 0\nv 1 0 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\n"
UVS = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt .5 0\nvt .5 1\n"
WHOLE = SQUARES + UVS + "f 1/1 3/2 6/3 4/4\n"


def read(path):
    image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    return (image[..., ::-1] if image.ndim == 3 else image) / np.iinfo(image.dtype).max


def degrees(a, b):
    return np.degrees(np.arccos((props.unit(a) * props.unit(b)).sum(-1).clip(-1, 1)))


def island(side, left, bottom, width, height):
    """Each texel's place in an island, from 0 to 1, and which lie well inside it."""
    v, u = (np.mgrid[:side, :side] + 0.5) / side
    u, v = (u - left) / width, (1 - v - bottom) / height
    return u, v, (abs(u - 0.5) < 0.49) & (abs(v - 0.5) < 0.49)


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.png")}


class Props(TestCase):
    def bake(self, *arguments):
        return json.loads(self.texkit("bake", *arguments, "--json").stdout)

    def test_the_plate_has_round_rivets_flat_faces_and_no_gaps(self):
        report = self.bake(*PLATE, "--size", 384, "--rays", 16, "-o", "out")
        self.assertEqual(
            [o["map"] for o in report["outputs"]], ["normal", "occlusion", "curvature"]
        )
        self.assertEqual((report["missed"], report["overlapped"]), (0, 0))
        self.assertLess(report["error"], 1.5)
        normals = read("out/plate_low_normal.png") * 2 - 1
        u, v, inside = island(384, 0.02, 0.4, 0.64, 0.448)
        x, y = 2 * u - 1, 1.4 * v - 0.7
        for at in props.RIVETS:
            dx, dy = x - at[0], y - at[1]
            dome = np.hypot(dx, dy) < 0.045
            dz = np.sqrt(props.RIVET_RADIUS**2 - dx[dome] ** 2 - dy[dome] ** 2)
            self.assertLess(degrees(normals[dome], np.stack([dx[dome], dy[dome], dz], -1)).max(), 1)
        bare = inside & (abs(x) < 0.9) & (abs(x) > 0.35) & (abs(y) < 0.2)
        self.assertLess(degrees(normals[bare], np.array([0, 0, 1.0])).max(), 0.8)
        rim = normals[round(384 * (1 - 0.624)), round(384 * 0.02) - 3]
        self.assertLess(degrees(rim, np.array([-1, 0, 1.0])), 7)
        curvature = read("out/plate_low_curvature.png")
        foot = abs(np.hypot(x - props.BOLTS[0][0], y - props.BOLTS[0][1]) - 0.178) < 0.003
        self.assertLess(curvature[foot].max(), 0.45)
        self.assertLess(abs(curvature[bare] - 0.5).max(), 0.01)

    def test_each_finger_of_the_hand_shows_itself(self):
        report = self.bake(*HAND, "--size", 256, "--map", "position,object-normal", "-o", "out")
        self.assertEqual(report["missed"], 0)
        points = np.concatenate([sheet.points.reshape(-1, 3) for sheet in props.hand_low()])
        positions = points.min(0) + read("out/hand_low_position.png") * np.ptp(points, axis=0)
        normals = read("out/hand_low_object-normal.png") * 2 - 1
        for index, finger in enumerate(props.FINGERS[1:3], 1):
            _, v, inside = island(256, *props.finger_island(index))
            shaft = inside & (v > 0.35) & (v < 0.75)
            outward = (positions[shaft] - (finger.base[0], 0, 0)) * (1, 0, 1)
            self.assertLess(abs(np.linalg.norm(outward, axis=-1) - finger.radius).max(), 0.007)
            self.assertLess(degrees(normals[shaft] * (1, 0, 1), outward).mean(), 1.5)

    def test_every_map_has_the_same_bytes_on_any_threads_alone_or_together(self):
        small = [*HAND, "--size", "96x64", "--rays", 16]
        for threads in 1, 5:
            self.bake(*small, "--map", MAPS, "--threads", threads, "-o", threads)
        self.assertEqual(len(files("1")), 10)
        self.assertTrue(files("1") == files("5"))
        for name in "normal", "curvature", "bent-normal":
            self.bake(*small, "--map", name, "-o", "one.png")
            self.assertTrue(Path("one.png").read_bytes() == files("1")[f"hand_low_{name}.png"])

    def test_recipes_give_the_command_s_maps_from_one_pass(self):
        Path("low.obj").write_text(WHOLE)
        Path("high.obj").write_text("v -1 0 0\nv 0 0 .1\nv 0 1 .1\nv -1 1 0\nf 1 2 3 4\n")
        recipe = {"make": "bake", "high": "high.obj"}
        wear = recipe | {"map": "curvature"}
        material = {"mesh": "low.obj", "size": 32, "normal": recipe, "occlusion": recipe}
        Path("a.json").write_text(json.dumps(material | {"maps": {"wear": wear}}))
        said = self.texkit("build", "a.json", "-o", "built").stderr
        self.assertEqual(said.count(b"found no high surface"), 1)
        self.bake("low.obj", "--high", "high.obj", "--size", 32, "-o", "out")
        for key, name in ("normal", "normal"), ("occlusion", "occlusion"), ("wear", "curvature"):
            self.assertTrue((read(f"built/a_{key}.png") == read(f"out/low_{name}.png")).all())

    def test_green_follows_the_flag_or_the_engine(self):
        small = [*PLATE, "--map", "normal", "--size", 64]
        for name, *flags in [["up"], ["down", "--green", "down"], ["unreal", "--engine", "unreal"]]:
            self.bake(*small, *flags, "-o", f"{name}.png")
        self.assertTrue(np.allclose(read("down.png")[..., 1], 1 - read("up.png")[..., 1]))
        self.assertTrue((read("unreal.png") == read("down.png")).all())
        self.bake(*small, "--layout", "ag", "-o", "ag.png")
        self.assertTrue((read("ag.png")[..., 0] == read("up.png")[..., 0]).all())

    def test_parts_get_files_of_their_own(self):
        Path("m.mtl").write_text("newmtl lid/top\nKd 1 0 0\nnewmtl Box\nKd 0 0 1\n")
        faces = "usemtl lid/top\nf 1/1 2/{} 5/{} 4/4\nusemtl Box\nf 2/{} 3/2 6/3 5/{}\n"
        Path("m.obj").write_text("mtllib m.mtl\n" + SQUARES + UVS + faces.format(2, 3, 1, 4))
        small = ["m.obj", "--size", 8, "--map", "albedo"]
        self.bake(*small, "-o", "out/")
        self.assertEqual(sorted(files("out")), ["m_Box_albedo.png", "m_lid_top_albedo.png"])
        self.bake(*small, "--part", "box", "-o", "box.png")
        self.assertTrue((read("box.png") == (0, 0, 1)).all())
        self.assertIn(b"--part", self.texkit("bake", *small, "-o", "a.png", status=2).stderr)
        self.texkit("bake", *small, "--display", "blocks")
        Path("m.obj").write_text("mtllib m.mtl\n" + SQUARES + UVS + faces.format(5, 6, 5, 6))
        self.bake(*small, "-o", "a.png")
        self.assertEqual(read("a.png")[3, 3:5].tolist(), [[1, 0, 0], [0, 0, 1]])
        faces = "vt 2 0\nvt 2 1\nusemtl lid/top\nf 1/1 2/2 5/3 4/4\nusemtl Box\nf 2/2 3/7 6/8 5/3\n"
        Path("m.obj").write_text("mtllib m.mtl\n" + SQUARES + UVS + faces)
        for flags, color in ([], (1, 0, 0)), (["--uv-tile", 1002], (0, 0, 1)):
            self.bake(*small, *flags, "-o", "a.png")
            self.assertTrue((read("a.png") == color).all())

    def test_ids_and_albedo_of_the_high_mesh(self):
        Path("low.obj").write_text(WHOLE)
        Path("high.obj").write_text(SQUARES + "o a\nf 1 2 5 4\no b\nf 2 3 6 5\n")
        pair = ["low.obj", "--high", "high.obj", "--size", "7x2"]
        self.bake(*pair, "--map", "id", "-o", "id.png")
        colors = np.unique(read("id.png").reshape(-1, 3), axis=0)
        self.assertEqual(len(colors), 2)
        self.assertGreater(abs(colors[0] - colors[1]).max(), 0.5)
        texture = np.random.default_rng(1).integers(0, 256, (2, 7, 3), np.uint8)
        cv2.imwrite("low_albedo.png", texture)
        Path("m.mtl").write_text("newmtl a\nmap_Kd low_albedo.png\n")
        Path("high.obj").write_text("mtllib m.mtl\nusemtl a\n" + WHOLE)
        albedo = [*pair, "--map", "albedo", "--samples", 1]
        self.bake(*albedo, "-o", "baked.png")
        self.assertTrue((cv2.imread("baked.png") == texture).all())
        self.assertIn(b"is an input", self.texkit("bake", *albedo, "-o", ".", status=2).stderr)
        Path("low.obj").write_text(Path("high.obj").read_text())
        Path("high.obj").write_text(WHOLE)
        painted = self.texkit("bake", *albedo, "-o", ".", status=2)
        self.assertIn(b"--force", painted.stderr)

    def test_a_bevel_does_not_make_a_convex_solid_occlude_itself(self):
        self.bake("cube", "--bevel", "3%", "--size", 64, "--map", "occlusion", "-o", "open.png")
        self.assertGreater(read("open.png").min(), 0.99)

    def test_a_face_that_crosses_1_is_baked_as_it_repeats(self):
        for axis in np.eye(2):
            uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) + axis / 4
            Path("whole.obj").write_text(WHOLE)
            lines = "".join(f"vt {u} {v}\n" for u, v in uvs)
            Path("moved.obj").write_text(WHOLE.replace(UVS, lines))
            for name in "whole", "moved":
                self.bake(f"{name}.obj", "--size", 16, "--map", "position", "-o", f"{name}.png")
            rolled = np.roll(read("whole.png"), (-4 * int(axis[1]), 4 * int(axis[0])), (0, 1))
            np.testing.assert_allclose(read("moved.png"), rolled, atol=0.001)

    def test_slips_are_explained(self):
        for flags, words in [
            ("-o a.png", b"holds one map, not 2"),
            ("--map normals -o a.png", b"object-normal"),
            ("--radius 3px -o out", b"as in 0.02m"),
            ("--size 0 -o out", b"2048x1024"),
            ("--cage cube -o out", b"--high"),
            ("--part lid -o out", b'no part "lid"'),
        ]:
            self.assertIn(words, self.texkit("bake", "cube", *flags.split(), status=2).stderr)
        self.assertEqual(os.listdir(), [])

    def test_a_terminal_gets_the_picture_and_the_figures(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([TEXKIT, "bake", *PLATE, "--size", "64"], stdout=theirs) as child:
            os.close(theirs)
            shown = b""
            while b"overlapped" not in shown:
                shown += os.read(ours, 1 << 16)
        self.assertEqual(child.returncode, 0)
        self.assertRegex(shown, rb"(?s)\xe2\x96.*\d degrees from the high mesh")

    def test_watch_follows_the_high_mesh(self):
        Path("low.obj").write_text(WHOLE)
        Path("high.obj").write_text(WHOLE)
        flags = "bake low.obj --high high.obj --map normal --size 8 -o a.png --watch".split()
        with subprocess.Popen(
            [TEXKIT, *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as child:
            try:
                for red in 128, 102:
                    while b"Watching" not in child.stderr.readline():
                        self.assertIsNone(child.poll())
                    self.assertEqual(cv2.imread("a.png")[4, 4, 2], red)
                    time.sleep(0.05)
                    slope = "v -1 0 -.2\nv 1 0 .21\nv 1 1 .21\nv -1 1 -.2\nf 1 2 3 4\n"
                    Path("high.obj").write_text(slope)
            finally:
                child.terminate()


unittest.main()
