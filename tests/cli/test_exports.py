"""Reads the window's exports with other parsers than those that wrote them."""

import base64
import csv
import json
import resource
import shlex
import signal
import struct
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
from harness import CLI, WINDOW, ProgramTest

# As a file's name, it is markup in HTML, SVG and Markdown, a formula and a shell command.
NAME = "=<b>x&amp;*y*|[z](u)`$(id)`'\".npy"


class Page(HTMLParser):
    def __init__(self, html: str):
        super().__init__()
        self.tags: list[tuple[str, dict[str, str | None]]] = []
        self.texts: list[str] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


def gif_delays(data: bytes) -> list[int]:
    """Walks every block, so that a file cut short or out of step fails."""
    delays, at = [], 13 + 3 * 256
    while data[at] != 0x3B:
        if data[at : at + 2] == b"\x21\xf9":
            delays.append(data[at + 4])
        at += {0x21: 2, 0x2C: 11}[data[at]]
        while data[at]:
            at += data[at] + 1
        at += 1
    return delays


class ExportTest(ProgramTest):
    def export(self, *arguments: object, files: str, code: int = 0) -> None:
        names = [word for name in files.split() for word in ("--export", name)]
        self.start(WINDOW, *arguments, "--backend", "cpu", "--repeat", 1, *names, code=code)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def test_tensors_hold_the_product(self) -> None:
        self.export(
            "2,3,4", "5,4", "--transpose-b", "--addend", "5", files="t.npz t.safetensors t.npy"
        )
        with np.load(self.folder / "t.npz") as archive:
            tensors = dict(archive)
        np.testing.assert_allclose(
            tensors["out"], tensors["a"] @ tensors["b"].T + tensors["c"], atol=1e-5
        )
        np.testing.assert_array_equal(np.load(self.folder / "t.npy"), tensors["out"])
        data = (self.folder / "t.safetensors").read_bytes()
        start = 8 + struct.unpack("<Q", data[:8])[0]
        header = json.loads(data[8:start])
        for name, tensor in tensors.items():
            first, end = header[name]["data_offsets"]
            self.assertEqual(data[start + first : start + end], tensor.tobytes())

    def test_names_stay_text(self) -> None:
        self.save(NAME, self.normal((3, 3), "f4"))
        self.export(NAME, "3,2", files="r.html r.md r.svg r.csv")
        page = Page(self.read("r.html"))
        self.assertFalse({"b", "script", "a"} & {tag for tag, _ in page.tags})
        self.assertIn(str(self.folder / NAME), page.texts)
        images = [str(attributes["src"]) for tag, attributes in page.tags if tag == "img"]
        self.assertEqual(len(images), 3)
        for source in images:
            self.assertEqual(
                base64.b64decode(source.removeprefix("data:image/png;base64,"))[1:4], b"PNG"
            )

        self.assertIn(r"=&lt;b\>x&amp;amp;\*y\*\|[z]\(u)\`\$(id)\`", self.read("r.md"))
        self.assertIn("(r.md-shapes.png)", self.read("r.md"))
        self.assertTrue((self.folder / "r.md-shapes.png").exists())
        self.assertNotIn(
            "b",
            {
                node.tag.rpartition("}")[2]
                for node in ElementTree.fromstring(self.read("r.svg")).iter()
            },
        )

        (row,) = csv.DictReader(self.read("r.csv").splitlines())
        self.assertEqual(row["verdict"], "pass")
        self.assertIn(row["command"], page.texts)
        self.start("sh", "-c", row["command"].replace("matlens-cli", shlex.quote(str(CLI)), 1))

    def test_report_names_the_fault_of_a_checked_output(self) -> None:
        a, b = self.normal((4, 4), "f4"), self.normal((4, 4), "f4")
        files = (
            self.save("a.npy", a),
            self.save("b.npy", b),
            "--check",
            self.save("out.npy", a @ b.T),
        )
        self.export(*files, files="r.md r.csv", code=1)
        self.assertIn("Diagnosis (transpose)", self.read("r.md"))
        rows = {row["backend"]: row for row in csv.DictReader(self.read("r.csv").splitlines())}
        self.assertEqual((rows["file"]["verdict"], rows["file"]["median_s"]), ("fail", ""))

    def test_report_on_shapes_that_clash(self) -> None:
        self.export("3,4", "5,6", files="r.md")
        self.assertIn("The summed axes differ", self.read("r.md"))

    def test_gif_and_slides(self) -> None:
        self.export("1,1", "1,1", files="a.gif")
        data = (self.folder / "a.gif").read_bytes()
        self.assertEqual(data[:10], b"GIF89a" + struct.pack("<HH", 960, 540))
        self.assertGreater(sum(gif_delays(data)), 500)
        self.export("--lesson", "heads", files="slides.pdf")
        self.assertIn(b"/Count 6", (self.folder / "slides.pdf").read_bytes())

    def test_a_full_disk_or_a_crash_leaves_the_old_file(self) -> None:
        for name in ("a.png", "a.pdf", "a.html", "a.npz", "a.matlens"):
            for action, code in ((signal.SIG_IGN, 2), (signal.SIG_DFL, -signal.SIGXFSZ)):

                def limit(action: signal.Handlers = action) -> None:
                    signal.signal(signal.SIGXFSZ, action)
                    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                    resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))

                (self.folder / name).write_text("old")
                self.start(
                    WINDOW,
                    "3,4",
                    "4,5",
                    "--backend",
                    "naive",
                    "--repeat",
                    1,
                    "--export",
                    name,
                    code=code,
                    preexec_fn=limit,
                )
                self.assertEqual(self.read(name), "old")

    def test_unknown_names_list_the_choices(self) -> None:
        for option, choice in (
            ("--view", "timing"),
            ("--lesson", "broadcasting"),
            ("--export", ".safetensors"),
        ):
            self.assertIn(
                choice, self.start(WINDOW, option, "x", "--screenshot", "a.png", code=2).stderr
            )
        self.start(WINDOW, "--view", "ERRORS", "--backend", "naive", "--screenshot", "a.png")
