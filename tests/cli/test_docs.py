"""Runs the manual's commands, and follows its links."""

import os
import re
import sys
from pathlib import Path

from harness import CLI, ProgramTest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class DocsTest(ProgramTest):
    def test_commands(self):
        """`text` blocks hold what needs a GPU, a download or the user's own files."""
        environment = os.environ | {"PATH": f"{CLI.parent}:{os.environ['PATH']}"}
        (self.folder / "examples").symlink_to(ROOT / "examples")
        commands = 0
        for page in PAGES:
            for kind, block in re.findall(
                r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL
            ):
                if kind == "python":
                    self.start(sys.executable, "-c", block)
                if kind == "json":
                    (self.folder / "example.json").write_text(block)
                for line in block.splitlines() if kind == "sh" else []:
                    with self.subTest(page.name, line=line):
                        code = re.search(r"# exit (\d)$", line)
                        command = line.replace("./run cli", "matlens-cli")
                        self.start(
                            "sh", "-c", command, code=int(code[1]) if code else 0, env=environment
                        )
                        commands += 1
        self.assertGreater(commands, 20)

    def test_links(self):
        linked = set()
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
                with self.subTest(page.name, path=path, anchor=anchor):
                    target = (page.parent / path).resolve() if path else page
                    linked.add(target)
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))
        self.assertLessEqual({*PAGES[1:], *(ROOT / "docs/images").iterdir()}, linked)
