"""The source includes only what docs/architecture.md allows."""

import re
import unittest

from support import SOURCE

LIBRARY = SOURCE / "libtex/src"
SYSTEM = re.compile(
    r"#include <(sys/\w+|unistd|fcntl|dirent|pthread|sched|termios|poll|signal|spawn|strings|libgen"
    r"|glob|dlfcn|locale|io|direct|process|win\w*)\.h>"
)


def sources(folder):
    return [path for path in folder.rglob("*") if path.suffix in (".c", ".h", ".cpp")]


class Includes(unittest.TestCase):
    def test_only_platform_includes_a_system_header(self):
        files = sources(SOURCE / "libtex") + sources(SOURCE / "tools/texkit")
        users = [path for path in files if SYSTEM.search(path.read_text())]
        self.assertGreater(len(users), 0)
        self.assertEqual([path for path in users if LIBRARY / "platform" not in path.parents], [])

    def test_each_folder_uses_only_those_above_it(self):
        layout = (SOURCE / "docs/architecture.md").read_text().split("| Elsewhere")[0]
        order = re.findall(r"^\| `(\w+)` \|", layout, re.MULTILINE)
        self.assertCountEqual(order, [path.name for path in LIBRARY.iterdir() if path.is_dir()])
        upward = [
            f"{path.relative_to(LIBRARY)} includes {used}"
            for rank, folder in enumerate(order)
            for path in sources(LIBRARY / folder)
            for used in re.findall(r'#include "(\w+)/', path.read_text())
            if used in order[rank + 1 :]
        ]
        self.assertEqual(upward, [])


unittest.main()
