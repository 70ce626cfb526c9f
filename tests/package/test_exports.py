"""The shared library exports what the public headers declare, and no more than 200 functions."""

import re
import unittest

from support import SOURCE


class Exports(unittest.TestCase):
    def test_the_public_interface_stays_small(self):
        text = "".join(path.read_text() for path in (SOURCE / "libtex/include/tex").glob("*.h"))
        names = set(re.findall(r"^TEX_API [^;(]*?(tex_\w+)\(", text, re.MULTILINE))
        self.assertIn("tex_ramp_load", names)
        self.assertEqual(len(names), len(re.findall(r"^TEX_API ", text, re.MULTILINE)))
        self.assertLessEqual(len(names), 200)

    def test_a_public_header_declares_nothing_that_the_library_hides(self):
        for path in (SOURCE / "libtex/include/tex").glob("*.h"):
            hidden = r"^(?!TEX_API|typedef|static)\w[^;(\n]*\b(tex_\w+)\("
            self.assertEqual(re.findall(hidden, path.read_text(), re.MULTILINE), [], path.name)

    def test_no_private_header_exports(self):
        for path in (SOURCE / "libtex/src").rglob("*.h"):
            self.assertNotIn("TEX_API", path.read_text(), path.name)


if __name__ == "__main__":
    unittest.main()
