"""Joints and relief of scans that the network was not trained on. Each score is held to its
row in docs/photographs.md."""

import csv
import json
import unittest

import numpy as np
from PIL import Image
from scores import at_512, auc, relief_correlation

from support import SOURCE, TestCase, data_folder, manual_rows

SCANS = data_folder() / "scans"
HELD_OUT = tuple(json.loads((SOURCE / "tools/learn/split.json").read_text())["held-out"])


def held_out(joints):
    with (SCANS / "index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    names = (row["name"] for row in rows if row["joints"] == joints)
    return [SCANS / name for name in names if name.startswith(HELD_OUT)]


WALLS = [scan for scan in held_out("yes") if (scan / "faces.png").exists()]


CLAIMS = {tuple(row[:2]): row[2:] for row in manual_rows("photographs.md")}


class Photographs(TestCase):
    def hold_to_the_manual(self, figure, what, scans, scores):
        for scan, score in zip(scans, scores, strict=True):
            print(f"  {scan.name:24} {score:.3f}")
        print(f"{figure}, {what}: mean {np.mean(scores):.3f}, worst {min(scores):.3f}")
        claims = CLAIMS[figure, f"{len(scans)} {what}"]
        for score, claim in zip((np.mean(scores), min(scores)), claims, strict=True):
            self.assertGreaterEqual(round(score, len(claim.split(".")[1])), float(claim))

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
        self.hold_to_the_manual("AUC of the joints mask", "walls", WALLS, scores)

    def test_joints_are_found_where_there_are_some(self):
        for joints, total, expected in ("yes", 12, 12), ("no", 13, 0):
            scans = held_out(joints)
            names = [scan.name for scan in scans if self.mask(scan / "albedo.jpg")[1]]
            self.assertEqual((len(scans), len(names)), (total, expected), names)

    def test_relief(self):
        for what, scans in (
            ("walls", WALLS),
            ("roofs, pavements and plastered walls", sorted(set(held_out("yes")) - set(WALLS))),
            ("without joints", held_out("no")),
        ):
            with self.subTest(what):
                self.hold_to_the_manual("Relief", what, scans, [self.relief(s) for s in scans])

    def test_size_does_not_change_the_answer(self):
        for wall in WALLS:
            with self.subTest(wall.name), Image.open(wall / "albedo.jpg") as albedo:
                albedo.resize([4 * side for side in albedo.size], Image.LANCZOS).save("large.bmp")
                large, small = self.height("large.bmp"), self.height(wall / "albedo.jpg")
                self.assertGreater(relief_correlation(large, small), 0.9)


if __name__ == "__main__":
    unittest.main(warnings="ignore")
