"""Joints and relief of scans that the network was not trained on. Prints docs/photographs.md's
figures."""

import csv
import json
import unittest

import numpy as np
from PIL import Image
from scores import at_512, auc, relief_correlation

from support import SOURCE, TestCase, data_folder

SCANS = data_folder() / "scans"
HELD_OUT = tuple(json.loads((SOURCE / "tools/learn/split.json").read_text())["held-out"])


def held_out(joints):
    with (SCANS / "index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    names = (row["name"] for row in rows if row["joints"] == joints)
    return [SCANS / name for name in names if name.startswith(HELD_OUT)]


WALLS = [scan for scan in held_out("yes") if (scan / "faces.png").exists()]


def summarize(title, scans, scores):
    for scan, score in zip(scans, scores, strict=True):
        print(f"  {scan.name:24} {score:.3f}")
    print(f"{title}: mean {np.mean(scores):.3f}, worst {min(scores):.3f}, of {len(scores)}")


class Photographs(TestCase):
    def mask(self, albedo):
        result = self.texkit("mask", albedo, "--source", "joints", "--json", "-o", "m.png")
        with Image.open("m.png") as mask:
            return at_512(mask), json.loads(result.stdout)["joints"][0]["found"]

    def height(self, albedo):
        self.texkit("height", albedo, "-o", "h.png")
        with Image.open("h.png") as height:
            return height.copy()

    def relief(self, scan):
        with Image.open(scan / "height.png") as truth:
            return relief_correlation(self.height(scan / "albedo.jpg"), truth)

    def test_joints(self):
        scores = []
        for wall in WALLS:
            with Image.open(wall / "faces.png") as faces:
                truth = at_512(faces.convert("L")) > 127
            scores.append(auc(self.mask(wall / "albedo.jpg")[0], truth))
        summarize("AUC of joints", WALLS, scores)
        self.assertGreaterEqual(np.mean(scores), 0.9)
        self.assertGreaterEqual(min(scores), 0.7)

    def test_joints_are_found_where_there_are_some(self):
        found = {}
        for joints in ("yes", "no"):
            scans = held_out(joints)
            names = [scan.name for scan in scans if self.mask(scan / "albedo.jpg")[1]]
            print(f"Joints: {joints}. Found in {len(names)} of {len(scans)}: {' '.join(names)}")
            found[joints] = len(names) / len(scans)
        self.assertGreaterEqual(found["yes"], 0.9)
        self.assertLessEqual(found["no"], 0.1)

    def test_relief_of_walls(self):
        scores = [self.relief(wall) for wall in WALLS]
        summarize("Relief of walls", WALLS, scores)
        self.assertGreaterEqual(np.mean(scores), 0.73)
        self.assertGreaterEqual(min(scores), 0.25)

    def test_other_relief_is_right_side_out_on_the_whole(self):
        for title, scans in (
            ("Relief of roofs and other jointed surfaces", set(held_out("yes")) - set(WALLS)),
            ("Relief without joints", held_out("no")),
        ):
            scores = [self.relief(scan) for scan in sorted(scans)]
            summarize(title, sorted(scans), scores)
            self.assertGreater(np.mean(scores), 0)

    def test_size_does_not_change_the_answer(self):
        for wall in WALLS:
            with self.subTest(wall.name), Image.open(wall / "albedo.jpg") as albedo:
                albedo.resize([4 * side for side in albedo.size], Image.LANCZOS).save("large.bmp")
                large, small = self.height("large.bmp"), self.height(wall / "albedo.jpg")
                self.assertGreater(relief_correlation(large, small), 0.9)


if __name__ == "__main__":
    unittest.main(warnings="ignore")
