"""Sweeps correct and faulty kernels, and repeats the failures that are printed."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from harness import BUILD, CLI, NEEDS_ML_DTYPES, NEEDS_PYTORCH, ProgramTest

ROOT = Path(__file__).resolve().parents[2]
KERNELS = Path(__file__).resolve().parent / "kernels"
EXAMPLES = BUILD / "lib" / "matlens" / "examples"
QUICK = ("--cases", 120, "--without", "large")
ALL_BUT_BF16 = ("--dtype", "f32,f64,f16,c64,c128")
SIZE_CHECK = """
#include "matlens_kernel.h"
struct later { char known[sizeof(struct matlens_call)]; double added; };
int matlens_matmul(const struct matlens_call* call) {
  return call->size != sizeof *call || !MATLENS_CALL_HAS(call, size) ||
#define matlens_call later
         MATLENS_CALL_HAS(call, added);
}
"""
os.environ["OPENBLAS_NUM_THREADS"] = "1"


def python(function, file=KERNELS / "python_kernels.py"):
    return "--kernel", f"{file}:{function}", "--python", sys.executable


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


class SweepTest(ProgramTest):
    def library(self, fault):
        if not (self.folder / "k.so").exists():
            flags = ("-x", "c", "-O1", "-shared", "-fPIC", f"-I{ROOT}/engine/sweep")
            self.start(os.environ["CXX"], *flags, KERNELS / "c_kernels.c", "-o", "k.so")
        os.environ["FAULT"] = fault
        return "--kernel", "k.so"

    def passes(self, *arguments):
        answer = self.cli("sweep", *arguments)
        self.assertEqual((answer["failed"], answer["smallest"]), (0, None))
        return answer

    def finds(self, diagnosis, *arguments, shapes=None):
        """The fault is named first, and the command that is printed finds it again."""
        answer = self.cli("sweep", *arguments, code=1)
        smallest = answer["smallest"]
        self.assertEqual([d["id"] for d in smallest["diagnoses"][:1]], [diagnosis], answer)
        if shapes:
            self.assertEqual((smallest["a"], smallest["b"]), shapes)
        again = self.cli(*shlex.split(smallest["command"])[1:], code=1)
        verdict = again["runs"][0] if "runs" in again else again["smallest"]
        self.assertEqual(verdict["diagnoses"][0]["id"], diagnosis)
        return answer

    def refuses(self, part, *arguments, code=2):
        self.assertIn(part, self.cli("sweep", *arguments, code=code)["error"]["message"])


class CorrectKernels(SweepTest):
    def test_our_back_ends(self):
        answer = self.passes("--backend", "all")
        self.assertEqual((answer["cases"], answer["skipped"]), (400, 0))

    def test_examples(self):
        for kernel in (
            ("--kernel", EXAMPLES / "gemm.so"),
            ("--kernel", EXAMPLES / "batched.so"),
            ("--kernel", ROOT / "examples/kernels/blocked.py", "--python", sys.executable),
        ):
            self.assertEqual(self.passes(*kernel)["skipped"], 0)

    def test_numpy(self):
        self.passes(*python("matmul", "numpy"), *ALL_BUT_BF16)
        self.passes(*python("full"), *ALL_BUT_BF16, "--with", "heads,scaling", "--without", "large")

    @NEEDS_ML_DTYPES
    def test_numpy_in_bfloat16(self):
        answer = self.passes(*python("matmul", "numpy"), *QUICK, "--dtype", "bf16")
        self.assertEqual(answer["skipped"], 0)

    @NEEDS_PYTORCH
    def test_pytorch(self):
        kernel = (*python("matmul", "torch"), "--torch", "cpu", *QUICK)
        self.assertEqual(self.passes(*kernel, "--dtype", "all")["skipped"], 0)
        self.assertEqual(self.passes(*kernel, "--with", "gradients")["skipped"], 0)

    def test_a_call_gives_its_size(self):
        (self.folder / "k.c").write_text(SIZE_CHECK)
        flags = ("-x", "c", "-shared", "-fPIC", f"-I{ROOT}/engine/sweep")
        self.start(os.environ["CXX"], *flags, "k.c", "-o", "k.so")
        self.passes("0,1", "1,1", "--kernel", "k.so")

    def test_other_ways_to_be_right(self):
        for name in ("in_place", "in_float64", "in_varying_order", "chatty"):
            self.passes(*python(name), *QUICK)
        self.passes(*python("widens_halves"), *QUICK, "--dtype", "f16")

    def test_gradients(self):
        self.passes(*python("backward"), *QUICK, "--with", "gradients", "--dtype", "f32,c64")
        self.passes(*self.library("none"), *QUICK, "--with", "gradients")

    def test_declared_arithmetic(self):
        self.passes(*python("tf32"), *QUICK, "--arithmetic", "tf32")

    def test_narrowing(self):
        narrow = ("--dialect", "torch-bmm", "--multiple", "16,8,4")
        answer = self.passes(
            *python("narrow"), *narrow, "--without", "empty,layouts,transposes,large"
        )
        self.assertEqual(answer["cases"], 400)
        self.passes("--kernel", EXAMPLES / "gemm_faulty.so", "--multiple", 8, *QUICK)

    def test_declined_cases_are_counted_and_never_pass(self):
        self.assertGreater(self.passes(*python("only_matrices"), *QUICK)["skipped"], 20)
        self.refuses("Every case was skipped", *python("nothing"), *QUICK, code=3)

    def test_the_interpreter_starts_once(self):
        source = "open('loads', 'a').write('x')\ndef f(a, b): return a[..., :1].max() * (a @ b)\n"
        (self.folder / "k.py").write_text(source)
        answer = self.cli("sweep", "--kernel", "k.py", "--python", sys.executable, *QUICK, code=1)
        self.assertIn("exception", [group["id"] for group in answer["groups"]])
        self.assertEqual(sorted(os.listdir(self.folder)), ["k.py", "loads"])
        self.assertEqual((self.folder / "loads").read_text(), "x")


class FieldFaults(SweepTest):
    """Faults that have shipped in public libraries. The default cases must expose each."""

    def test_shapes(self):
        self.finds("shape", *python("drops_batch_of_one"), shapes=([1, 1, 1], [1, 1]))
        self.finds("shape", *python("ignores_rank_of_b"))
        self.finds("shape", *python("larger_batch_wins"), shapes=([1, 1, 1], [0, 1, 1]))

    def test_square_operand_transposed(self):
        self.finds("transpose", *python("square_a_transposed"), shapes=([2, 2], [2, 1]))

    def test_column_major_batch(self):
        self.finds("strides", *python("column_major_batch"))

    def test_broadcast_items_unwritten(self):
        self.finds("unwritten", *python("batch_of_a_only"))

    def test_beta_zero(self):
        self.finds("stale-output", *python("reads_c_with_beta_zero"), "--with", "scaling")

    def test_batch_of_65536(self):
        self.assertEqual(
            self.finds("index-limit", *python("grid_limit"))["smallest"]["a"][0], 65536
        )

    def test_tf32(self):
        self.finds("narrow-inputs", *python("tf32_when_long"))

    def test_sums_in_f16(self):
        self.finds("narrow-accumulator", *python("sums_in_f16"), "--dtype", "f16")

    def test_gradient_without_conjugate(self):
        self.finds("conjugate", *python("unconjugated"), "--with", "gradients", "--dtype", "c64")

    def test_heads(self):
        self.finds("head-split", *python("reshaped_heads"), "--with", "heads")
        self.finds("kv-heads", *python("cyclic_kv_heads"), "--with", "heads")

    def test_late_item(self):
        smallest = self.finds("isolated", *python("late_item"))["smallest"]
        self.assertEqual(max(smallest["a"] + smallest["b"]), 201)


class FaultyKernels(SweepTest):
    def test_examples(self):
        answer = self.finds(
            "k-tail", "--kernel", EXAMPLES / "gemm_faulty.so", shapes=([1, 9], [9, 1])
        )
        self.assertIn("K is not a multiple of 8", answer["pattern"])
        self.finds("batch-pairing", "--kernel", EXAMPLES / "batched_faulty.so")
        blocked = python("matmul", ROOT / "examples/kernels/blocked_faulty.py")
        self.finds("k-tail", *blocked, *QUICK, shapes=([1, 17], [17, 1]))

    def test_python(self):
        for name, diagnosis in {
            "k_tail": "k-tail",
            "ignores_strides": "strides",
            "first_item_of_b": "batch-pairing",
            "flat_batch_index": "batch-pairing",
            "whole_tiles_only": "unwritten",
            "wrong_last_rows": "edge-tile",
            "doubled": "scale",
            "accumulates": "stale-output",
            "accumulates_into_empty": "stale-output",
            "overwrites_a": "operand-changed",
            "widens": "type",
            "forgets_to_return": "type",
            "exits": "crash",
        }.items():
            with self.subTest(name):
                self.finds(diagnosis, *python(name), *QUICK)
        self.finds("conjugate", *python("conjugates_b"), *QUICK, "--dtype", "c64")

    def test_hidden_nan(self):
        answer = self.cli("sweep", *python("hides_nan"), "--without", "large", code=1)
        self.assertIn("NaN or infinity", answer["pattern"])

    def test_libraries(self):
        for fault, diagnosis in {
            "writes-past": "out-of-bounds",
            "writes-before": "out-of-bounds",
            "reads-past": "out-of-bounds",
            "accumulates": "stale-output",
            "skips-edge": "unwritten",
            "skips-empty-sums": "unwritten",
        }.items():
            with self.subTest(fault):
                self.finds(diagnosis, *self.library(fault), "--without", "large")
        self.finds("index-limit", *self.library("16-bit-index"))
        self.finds(
            "stale-output", *self.library("accumulates-gradient"), *QUICK, "--with", "gradients"
        )
        self.finds("exception", *self.library("status"), *QUICK, "--with", "gradients")

    def test_a_crash_is_a_finding_and_the_sweep_goes_on(self):
        answer = self.finds("crash", *self.library("crash"), shapes=([1, 17], [17, 1]))
        self.assertEqual((answer["skipped"], answer["smallest"]["printed"]), (0, "last words\n"))

    def test_a_hang_is_a_finding(self):
        self.finds("hang", "2,0", "0,1", *python("hangs"), "--timeout", 1, shapes=([1, 0], [0, 1]))

    def test_a_given_problem_is_shrunk(self):
        given = ("5,3,70,100", "3,50,100", "--transpose-b", "--seed", 4)
        answer = self.finds("k-tail", *given, *python("k_tail"), shapes=([1, 33], [33, 1]))
        self.assertEqual(answer["cases"], 1)

    def test_nothing_outlives_a_killed_sweep(self):
        command = [CLI, "sweep", *python("starts_a_process_and_hangs")]
        with subprocess.Popen(command, cwd=self.folder) as sweep:
            started = wait_until((self.folder / "ids").exists)
            sweep.send_signal(signal.SIGKILL)
        self.assertTrue(started)
        for process in (self.folder / "ids").read_text().split():
            self.assertTrue(wait_until(lambda process=process: has_ended(process)))


class Outputs(SweepTest):
    def names(self, *arguments):
        self.passes("--kernel", EXAMPLES / "batched.so", *QUICK, "--junit", "s.xml", *arguments)
        return [c.get("name") for c in ElementTree.parse(self.folder / "s.xml").iter("testcase")]

    def test_shards_divide_the_cases_counted_from_0_or_1(self):
        whole = self.names()
        parts = [self.names("--shard", f"{i}/3") for i in range(4)]
        self.assertEqual(len(set(whole)), 120)
        self.assertCountEqual(parts[0] + parts[1] + parts[2], whole)
        self.assertEqual(parts[3], parts[0])
        self.assertNotEqual(self.names("--seed", 1), whole)

    def test_junit_and_the_command_hold_any_text(self):
        file = shutil.copy(KERNELS / "python_kernels.py", self.folder / "a '<b>' & $(c): d.py")
        answer = self.finds("exception", *python("raises", file), *QUICK, "--junit", "s.xml")
        suite = ElementTree.parse(self.folder / "s.xml").find("testsuite")
        failures = suite.findall("testcase/failure")
        self.assertEqual((int(suite.get("failures")), len(failures)), (answer["failed"],) * 2)
        self.assertIn('K <must> be "even" & more', failures[0].get("message"))
        self.assertRegex(failures[0].get("message"), r"d\.py, line \d+")

    def test_run_times_a_kernel_beside_ours(self):
        a, b = self.normal((2, 9, 5), "f4"), self.normal((3, 1, 9, 7), "f4")
        for kernel in (("--kernel", EXAMPLES / "gemm.so"), python("full")):
            out = self.product(a, b, "--transpose-a", *kernel)
            np.testing.assert_allclose(out, a.swapaxes(1, 2) @ b, atol=1e-5)
        runs = self.cli("run", "9,5", "5,7", *python("full"), "--repeat", 3)["runs"]
        self.assertEqual([run["backend"] for run in runs], ["kernel", "cpu"])
        self.assertEqual(len(runs[0]["samples_s"]), 3)
        self.assertGreater(runs[0]["min_s"], 0)

    def test_run_goes_on_after_a_crash_and_writes_no_output(self):
        crash = ("run", "2,17", "17,2", *self.library("crash"), "--out", "out.npy")
        for options in ((), ("--no-verify",)):
            runs = self.cli(*crash, *options, code=1)["runs"]
            self.assertEqual((runs[0]["verdict"], runs[0]["samples_s"]), ("fail", []))
            self.assertGreater(runs[1]["median_s"], 0)
        self.assertFalse((self.folder / "out.npy").exists())

    def test_mistakes(self):
        gemm = ("--kernel", EXAMPLES / "gemm.so")
        (self.folder / "broken.py").write_text("def f(a, b:\n")
        (self.folder / "text.so").write_text("not a library" * 10)
        self.refuses("no file", "--kernel", "absent.so")
        self.refuses("Name a shared library", "--kernel", "")
        self.refuses("Name a shared library", "--python", sys.executable)
        self.refuses("source code", "--kernel", KERNELS / "c_kernels.c")
        self.refuses("Cannot load", "--kernel", "text.so")
        self.refuses("exports neither", "--kernel", BUILD / "lib/matlens/cpu-portable.so")
        self.refuses("SyntaxError", *python("f", "broken.py"))
        self.refuses("no function 'absent'", *python("absent"))
        self.refuses("Cannot start", "--kernel", "broken.py", "--python", "./absent")
        self.refuses("no gradients", *python("full"), "--with", "gradients")
        self.refuses("define matlens_matmul", *gemm, "--dtype", "f16")
        self.refuses("Give one of them", *gemm, "--backend", "cpu")
        self.refuses("use --with", "--heads", 4)
        self.refuses("not one of", "--with", "everything")
        self.refuses("three for M, N and K", "--multiple", "4,4")
        self.refuses("limit of 2", "--shard", "3/2")
        self.refuses("No case fits", "--dialect", "torch-bmm", "--without", "batches")
