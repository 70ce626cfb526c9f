"""Real file names from ambientCG, Poly Haven and 3dtextures.me, all in one folder."""

import csv
import json
import unittest
from collections import defaultdict
from pathlib import Path

from PIL import Image

import support

DATA = support.data_folder()


class Libraries(support.TestCase):
    def test_every_file_goes_where_its_label_says(self):
        sets = defaultdict(dict)
        with (DATA / "set-names.tsv").open() as table:
            for row in csv.DictReader(table, delimiter="\t"):
                sets[row["set"]][row["kind"]] = row["file"]
                color = (128, 128, 255) if row["kind"].startswith("normal") else (90, 90, 90)
                Image.new("RGB", (8, 8), color).save(row["file"])
        self.texkit("import", ".")
        self.assertEqual({path.stem for path in Path().glob("*.json")}, set(sets))
        for name, files in sets.items():
            for unused in ("bump", "other", "normal-down"):
                files.pop(unused, None)
            if packed := files.pop("orm", None):
                files |= {"occlusion": f"{packed}:r", "roughness": f"{packed}:g"}
                files["metallic"] = f"{packed}:b"
            material = json.loads(Path(f"{name}.json").read_text())
            material.pop("preview", None)
            self.assertEqual(material, {"version": 1} | files)


if __name__ == "__main__":
    unittest.main()
