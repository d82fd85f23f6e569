"""Keeps every include in engine/, ui/ and app/ pointing down, so that no folders form a ring."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# From the top down. A folder may include those in the rows below its own, and not those beside it.
# A subfolder that is not listed counts as a part of its parent.
LAYERS = """
    app
    ui/window
    ui/export
    ui/shapes  ui/verify  ui/speed  ui/models  ui/learn
    ui/widgets  ui/charts  ui/learn/animation
    ui/scenes  ui/document
    ui/base
    engine/api
    engine/sweep
    engine/gradient  engine/messages  engine/code  engine/models
    engine/report
    engine/run
    engine/backends  engine/verify
    engine/plan
    engine/problem
    engine/io
    engine/operations
    engine/platform
    engine/core
"""
ROWS = {folder: row for row, line in enumerate(LAYERS.splitlines()) for folder in line.split()}
SOURCES = sorted(
    path
    for top in ("engine", "ui", "app")
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".h", ".c", ".cpp", ".cu")
)


def folder_of(path):
    """The nearest folder around it that is listed, or else its own."""
    folders = [folder.as_posix() for folder in path.resolve().relative_to(ROOT).parents]
    return next((folder for folder in folders if folder in ROWS), folders[0])


class LayersTest(unittest.TestCase):
    def test_the_table_has_exactly_the_folders(self):
        self.assertEqual({folder_of(path) for path in SOURCES}, set(ROWS))

    def test_includes_point_down(self):
        wrong = []
        for path in SOURCES:
            for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M):
                for header in filter(Path.is_file, (path.parent / name, ROOT / name)):
                    own, other = folder_of(path), folder_of(header)
                    if other != own and ROWS.get(other, 0) <= ROWS.get(own, 0):
                        wrong.append(f"{path.relative_to(ROOT)} includes {name}")
        if wrong:
            self.fail("These do not point down:\n" + "\n".join(wrong))
