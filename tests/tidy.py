"""Runs clang-tidy on each of the project's sources: tidy.py BUILD [PATH_PART ...]."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Clang does not know these flags of GCC's.
GCC_ONLY = re.compile(r" (-fcx-limited-range|-Wno-maybe-uninitialized|-Winvalid-pch|-Werror)(?= )")
FEWEST_SHARING = 4  # Precompiling takes as long as it saves on about three files.


def precompile(entries: list[dict[str, str]], folder: str) -> None:
    """Clang cannot read GCC's precompiled headers, so it gets its own for each set of flags."""
    groups = defaultdict(list)
    for entry in entries:
        if found := re.fullmatch(r"\S+(.*) -include (\S+_pch.hxx)(.*)( -o .*)", entry["command"]):
            groups[found[1] + found[3], found[2]].append(entry)
            entry["command"] = f"c++{found[1]}{found[3]}{found[4]}"
    for number, ((flags, header), group) in enumerate(groups.items()):
        if len(group) >= FEWEST_SHARING:
            output = f"{folder}/{number}.pch"
            options = ["-w", "-fpch-instantiate-templates", "-xc++-header", header, "-o", output]
            subprocess.run(["clang++-22", *shlex.split(flags), *options], check=True)
            for entry in group:
                entry["command"] += f" -include-pch {output}"


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        wanted = any(part in entry["file"] for part in sys.argv[2:] or [""])
        # A kernel module is built for several instruction levels; one of them is enough.
        if (
            wanted
            and build not in Path(entry["file"]).parents
            and (entry["file"] not in commands or "-mavx2" in entry["command"])
        ):
            commands[entry["file"]] = entry | {"command": GCC_ONLY.sub("", entry["command"])}

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        precompile(list(commands.values()), folder)
        Path(folder, "compile_commands.json").write_text(json.dumps(list(commands.values())))

        def check(source: str) -> bool:
            done = subprocess.run(
                ["clang-tidy-22", "--quiet", "-p", folder, source],
                capture_output=True,
                text=True,
                check=False,
            )
            if done.returncode != 0:
                print(done.stdout or done.stderr, flush=True)
            return done.returncode == 0

        failures = list(pool.map(check, commands)).count(False)
    print(f"clang-tidy found faults in {failures} of {len(commands)} files")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
