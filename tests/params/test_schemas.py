"""The schemas, judged by the jsonschema package."""

import json
import unittest
from pathlib import Path

import jsonschema

from support import SOURCE, TestCase

KINDS = ["ramp", "mask", "normal", "preview", "material"]
STOPS = ["black", {"position": "95deg", "color": [1, 0, 0], "midpoint": 0.3}]
GOOD = [
    {"ramp": {"stops": STOPS, "bits": 16}, "engine": "unity", "format": "dds"},
    {"ramp": {"input": "warm-cool", "width": 64}, "preview": {"light": [1, 2, 3]}},
    {"tint": {"rows": [{"name": "a", "stops": STOPS, "space": "oklch"}]}},
    {"metallic": 1, "smoothness": "a.png:g:invert", "size": 8, "preview": False},
    {"albedo": {"make": "ramp", "stops": STOPS}, "opacity": {"gamma": 2}, "engine": "unreal"},
    {"height": {"input": "a.png"}, "occlusion": {"input": "@height", "radius": "2px"}},
    {"maps": {"_n": {"make": "normal", "input": "a.png"}}, "normal": {"input": "@_n"}},
    {"maps": {"c": {"make": "channels", "r": "a.png:b", "g": 0.5, "format": "tga"}}},
]
BAD = [
    {"version": 2},
    {"engine": "quake"},
    {"ramp": {"stops": STOPS, "rows": [{"stops": STOPS}]}},
    {"ramp": {"stops": [{"position": 0}]}},
    {"ramp": {"stops": STOPS, "width": 0}},
    {"normal": {"depth": "1%"}},
    {"normal": {"height-map": "h.png", "depth": "deep"}},
    {"mask": {"sorce": "luma"}},
    {"preview": {"tile": [1, 2, 3]}},
    {"metallic": 2},
    {"emission": 1},
    {"size": 0},
    {"maps": {"a": {"input": "a.png"}}},
    {"maps": {"a": {"make": "check", "input": "a.png"}}},
    {"maps": {"a": {"make": "blend", "input": "a.png"}}},
    {"roughness": {"make": "pack", "input": "a.png", "gamma": 2}},
]


class Schemas(TestCase):
    def validator(self, kind):
        schema = json.loads(self.texkit("schema", kind).stdout)
        jsonschema.Draft7Validator.check_schema(schema)
        return jsonschema.Draft7Validator(schema)

    def test_the_committed_schemas_are_current(self):
        for kind in KINDS:
            self.assertEqual(
                (SOURCE / f"presets/schemas/{kind}.json").read_bytes(),
                self.texkit("schema", kind).stdout,
                f"run: texkit schema {kind} > presets/schemas/{kind}.json",
            )

    def test_every_built_in_is_valid(self):
        for kind in KINDS:
            validator = self.validator(kind)
            for path in (SOURCE / f"presets/{kind}s").glob("*.json"):
                with self.subTest(path.name):
                    validator.validate(json.loads(path.read_text()))

    def test_the_schema_and_the_program_agree(self):
        validator = self.validator("material")
        self.texkit("ramp", "warm-cool", "--width", "16", "-o", "a.png")
        for material in GOOD + BAD:
            with self.subTest(material):
                self.assertEqual(validator.is_valid(material), material in GOOD)
                Path("m.json").write_text(json.dumps(material))
                self.texkit("build", "m.json", "-o", "out", status=0 if material in GOOD else 2)


unittest.main()
