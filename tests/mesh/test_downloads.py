"""What a mesh from a stranger may read, and what it may cost."""

import base64
import json
import os
import resource
import struct
import subprocess
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from support import SANITIZED, TestCase

TRIANGLE = struct.pack("<15f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1)
OBJ = "usemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
MESH = "pack/model/m.gltf"


def document(uri=None, images=()):
    """A triangle for each image, in a material that shows it."""
    uri = uri or "data:;base64," + base64.b64encode(TRIANGLE).decode()
    count = len(images)
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}}
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri, "byteLength": 60}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "accessors": [
            {"bufferView": 0, "byteOffset": at, "componentType": 5126, "count": 3, "type": kind}
            for at, kind in ((0, "VEC3"), (36, "VEC2"))
        ],
        "images": list(images),
        "textures": [{"source": i} for i in range(count)],
        "materials": [{"emissiveTexture": {"index": i}} for i in range(count)],
        "meshes": [
            {"primitives": [{**primitive, "material": i} for i in range(count)] or [primitive]}
        ],
    }


def save(content, path=MESH):
    Path(path).write_text(json.dumps(content))


def sparse(path, start, size):
    with open(path, "wb") as file:
        file.write(start)
        file.truncate(size)


class Downloads(TestCase):
    """The working folder is `work`, the mesh lies in `work/pack/model`, and `private` is apart."""

    def setUp(self):
        super().setUp()
        for folder in "private", "work/pack/model/sub", "work/pack/model-2":
            os.makedirs(folder)
        self.private = Path("private").resolve()
        for folder in self.private, Path("work/pack"), Path("work/pack/model-2"):
            (folder / "notes.txt").write_bytes(TRIANGLE)
            (folder / "notes.mtl").write_text("newmtl a\n")
        Image.new("L", (3, 3)).save(self.private / "photo.png")
        os.chdir("work")

    def capped(self, *arguments, megabytes, status, **options):
        def cap():
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)

        result = self.texkit(*arguments, status=status, preexec_fn=cap, **options)
        self.assertNotIn(b"out of memory", result.stderr)
        return result

    def ways_out(self, name):
        os.symlink(self.private / name, "pack/model/link")
        os.symlink(self.private, "pack/model/folder")
        up = ["../", "../model-2/", "sub/../../", "..\\", "../../../private/"]
        return [*(way + name for way in [*up, f"{self.private}/", "folder/"]), "link"]

    def test_a_buffer_comes_only_from_the_meshs_folder(self):
        for uri in *self.ways_out("notes.txt"), "%2e%2E%2fnotes.txt", "%6cink":
            with self.subTest(uri):
                save(document(uri))
                self.assertIn(b"leads out", self.texkit("info", MESH, status=2).stderr)

    def test_an_mtl_file_too(self):
        for name in self.ways_out("notes.mtl"):
            with self.subTest(name):
                Path("pack/model/m.obj").write_text(f"mtllib {name}\n{OBJ}")
                self.assertIn(
                    b"leads out", self.texkit("info", "pack/model/m.obj", status=2).stderr
                )

    def test_links_and_paths_that_stay_inside_are_followed(self):
        Path("pack/model/sub/a.bin").write_bytes(TRIANGLE)
        os.symlink("sub/a.bin", "pack/model/link")
        os.symlink("pack/model", "shortcut")
        for uri in "link", "../model/sub/a.bin", os.path.abspath("pack/model/link"):
            save(document(uri))
            self.texkit("info", MESH)
            self.texkit("info", "shortcut/m.gltf")

    def test_an_image_far_away_is_sought_beside_the_mesh(self):
        os.symlink(self.private, "pack/model/folder")
        for uri in f"{self.private}/photo.png", "../../../private/photo.png", "folder/photo.png":
            with self.subTest(uri):
                save(document(images=[{"uri": uri}]))
                result = self.texkit("info", MESH)
                self.assertIn(b"left out", result.stderr)
                self.assertNotIn(b"3x3", result.stdout)
                Image.new("L", (5, 5)).save("pack/model/photo.png")
                self.assertIn(b"5x5", self.texkit("info", MESH).stdout)
                os.remove("pack/model/photo.png")

    def test_an_image_may_lie_in_the_parent_or_the_working_folder(self):
        for place, uri, far_off in (
            ("a.png", "../../a.png", False),
            ("pack/b.png", "../b.png", True),
        ):
            Image.new("L", (5, 5)).save(place)
            save(document(images=[{"uri": uri}]))
            self.assertIn(b"5x5", self.texkit("info", MESH).stdout)
            said = self.texkit("info", os.path.abspath(MESH), cwd=self.private).stdout
            self.assertEqual(b"5x5" in said, far_off)

    def test_what_assimp_hands_back_is_held_to_the_same(self):
        Path("assimp").write_text(f'#!/bin/sh\ncp "{os.getcwd()}/answer" "$3"\n')
        os.chmod("assimp", 0o755)
        Path("pack/model/m.fbx").write_text("; FBX")
        path = {**os.environ, "PATH": f"{os.getcwd()}:{os.environ['PATH']}"}
        save(document(f"{self.private}/notes.txt"), "answer")
        said = self.texkit("info", "pack/model/m.fbx", status=2, env=path).stderr
        self.assertIn(b"leads out", said)
        save(document(images=[{"uri": f"{self.private}/photo.png"}]), "answer")
        self.assertIn(b"left out", self.texkit("info", "pack/model/m.fbx", env=path).stderr)

    def test_assimp_is_given_nothing_that_names_other_files(self):
        (self.private / "m.obj").write_text(OBJ)
        for name, text in (
            ("m.lws", f"LWSC\n3\nLoadObjectLayer 1 {self.private}/m.obj\n"),
            ("m.x3d", f"<X3D><Scene><Inline url='\"{self.private}/m.x3d\"'/></Scene></X3D>"),
            ("m.off", f"x\nmtllib {self.private}/notes.mtl\n{OBJ}"),
        ):
            Path(name).write_text(text)
            self.texkit("preview", "--mesh", name, "-o", "out.png", status=2)

    def test_a_pipe_that_a_mesh_names_is_refused_and_one_that_the_user_names_is_read(self):
        os.mkfifo("pack/model/pipe")
        for name in "pipe", "/dev/zero":
            Path("pack/model/m.obj").write_text(f"mtllib {name}\n{OBJ}")
            save(document(name))
            save(document(images=[{"uri": name}]), "pack/model/n.gltf")
            for mesh in "m.obj", "m.gltf", "n.gltf":
                said = self.texkit("info", f"pack/model/{mesh}", status=2, timeout=60).stderr
                self.assertIn(b"a pipe or a device", said)
        self.texkit("preview", "--mesh", "-", "--size", 16, "-o", "out.png", input=OBJ.encode())

    def many_images(self, view):
        noise = np.random.default_rng(1).integers(0, 256, (1000, 1000), dtype=np.uint8)
        Image.fromarray(noise).save("pack/model/a.png")
        size = os.path.getsize("pack/model/a.png")
        content = document(images=[{"bufferView": 1 + i} for i in range(2000)])
        for i in range(2000):
            content["buffers"].append({"uri": "./" * (i % 9) + "a.png", "byteLength": size})
            content["bufferViews"].append({"buffer": 1 + i, "byteLength": view(size, i)})
        save(content)

    def test_the_same_bytes_are_held_once(self):
        self.many_images(lambda size, _: size)
        self.capped("preview", MESH, "--size", 16, "-o", "out.png", megabytes=100, status=0)

    def test_images_that_overlap_are_refused(self):
        self.many_images(lambda size, i: size - i)
        self.assertIn(b"overlaps", self.capped("info", MESH, megabytes=100, status=2).stderr)

    def test_what_is_past_a_limit_is_refused_unread(self):
        tga = struct.pack("<3B5x4H2B2x", 0, 0, 10, 0, 0, 4, 4, 24, 0)[:18]
        sparse("pack/model/big.bin", TRIANGLE, 5 << 30)
        sparse("big.glb", b"glTF", 5 << 30)
        sparse("big.tga", tga, 5 << 30)
        save(document("big.bin"))
        save({**document(), "extras": [0] * 8_000_001}, "values.gltf")
        Path("names.obj").write_text("mtllib a\nmtllib b\n" * 5001 + OBJ)
        for name in MESH, "big.glb", "big.tga", "values.gltf", "names.obj":
            with self.subTest(name):
                self.assertIn(b"limit", self.capped("info", name, megabytes=100, status=2).stderr)

    @unittest.skipIf(SANITIZED, "it moves 500 MiB")
    def test_an_endless_pipe_is_refused(self):
        with subprocess.Popen(
            ["sh", "-c", r"printf 'II*\0'; exec cat /dev/zero"], stdout=-1
        ) as pipe:
            said = self.capped("info", "-", megabytes=1000, status=2, stdin=pipe.stdout).stderr
            pipe.kill()
        self.assertIn(b"limit of 500 MiB", said)


if __name__ == "__main__":
    unittest.main()
