"""Compiles every pass of the URP shader against the stand-ins, for each keyword and version."""

import itertools
import os
import re
import tempfile

from scenes import CLASSIC, Stage
from unity_files import UNITY_6_1, UNITY_2022, Material, compile_stage

FORWARD_PLUS = {"_FORWARD_PLUS", "_CLUSTER_LIGHT_LOOP"}  # seen through URP's USE_ macros


def variants(shader_pass, version):
    """Each keyword alone, and every combination of those that our own code asks about. The other
    combinations differ only inside URP's includes."""
    sets = shader_pass.keyword_sets(version)
    asked = {"_", *FORWARD_PLUS, *re.findall(r"defined\((\w+)\)", shader_pass.code)}
    combined = itertools.product(*(asked.intersection(choices) for choices in sets))
    alone = ([keyword] for keyword in itertools.chain(*sets))
    return {frozenset(keywords) - {"_"} for keywords in [*combined, *alone]}


def compile_variants(stage):
    count = 0
    for name, version, reversed_z in [("anime", UNITY_2022, 0), ("leaf", UNITY_6_1, 1)]:
        stage.build("urp", "urp", [name])
        material = Material(f"urp/{name}.mat", linear=True)
        assert len(material.passes) == 4 + (name == "anime")
        for key, shader_pass in material.passes.items():
            hlsl = material.hlsl(key, [0, 1, 0], [1, 1, 1])
            for keywords in variants(shader_pass, version):
                macros = [f"UNITY_VERSION={version}", f"UNITY_REVERSED_Z={reversed_z}", *keywords]
                # Either stage checks the whole text.
                for part in ["vert", "frag"] if len(keywords) < 2 else ["frag"]:
                    compile_stage(hlsl, part, shader_pass.entries[part], macros)
                count += 1
    print(f"URP: {count} variants compile")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="texkit-test-") as folder:
        os.chdir(folder)
        compile_variants(Stage(CLASSIC, size=32))
