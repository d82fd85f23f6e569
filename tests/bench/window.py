"""Measures the programs from outside: first paint, idle use and peak memory. It needs a display."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def first_paint(window: Path) -> float:
    """Seconds from starting the process until Qt reports the first frame as sent to the display."""
    began = time.perf_counter()
    logging = os.environ | {"QT_LOGGING_RULES": "qt.widgets.painting=true"}
    with subprocess.Popen([window], stderr=subprocess.PIPE, text=True, env=logging) as process:
        assert process.stderr is not None
        next(line for line in process.stderr if "Flushing" in line)
        seconds = time.perf_counter() - began
        process.kill()
    return seconds


def idle_seconds(window: Path, seconds: int) -> float:
    """Processor time used after a run, once the window is left alone."""
    with subprocess.Popen([window, "--run"]) as process:

        def used() -> float:
            threads = Path(f"/proc/{process.pid}/task").iterdir()
            return (
                sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9
            )

        time.sleep(3)
        before = used()
        time.sleep(seconds)
        after = used()
        process.kill()
    return after - before


def peak_megabytes(command: list[str]) -> float:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    build = Path(sys.argv[1])
    window, cli = build / "bin" / "matlens", build / "bin" / "matlens-cli"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_RUNTIME_DIR"] = folder
        starts = [first_paint(window) * 1e3 for _ in range(11)]
        print(
            f"First paint: median {statistics.median(starts):.0f} ms, slowest {max(starts):.0f} ms"
        )
        print(f"Idle for 10 s: {idle_seconds(window, 10) * 1e3:.1f} ms of processor time")

        for m, k, n, dtype, size in (
            (8000, 64, 8000, "f32", 4),
            (4000, 16, 4000, "f64", 8),
            (8, 20_000_000, 8, "bf16", 2),
        ):
            problem = [f"{m},{k}", f"{k},{n}", "--dtype", dtype, "--backend", "cpu,eigen,naive"]
            tensors = (m * k + k * n + 3 * m * n) * size / 1e6
            reference = m * n * max(8, 2 * size) / 1e6
            in_cli = peak_megabytes([str(cli), "run", *problem])
            in_window = peak_megabytes(
                [str(window), *problem, "--view", "values", "--screenshot", f"{folder}/a.png"]
            )
            print(
                f"Peak memory for {' '.join(problem[:4])}:"
                f" command line {in_cli:.0f} MB, window {in_window:.0f} MB;"
                f" operands and outputs {tensors:.0f} MB, wide reference {reference:.0f} MB",
                flush=True,
            )
        for name in ("window_bench", "animation_bench"):
            subprocess.run([build / "tests" / name], check=True)


if __name__ == "__main__":
    main()
