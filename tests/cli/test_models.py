"""Replays what tests/frameworks/record_models.py counted in transformers itself."""

import csv
import json
import math
import os
import struct
from pathlib import Path
from typing import Any

from harness import CLI, ProgramTest

RECORDS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data" / "models.jsonl").read_text().splitlines()
]
LLAMA = next(record for record in RECORDS if record["config"]["model_type"] == "llama")


class ModelsTest(ProgramTest):
    def write_model(self, config: Any, weights: dict[str, list[int]]) -> None:
        (self.folder / "config.json").write_text(json.dumps(config))
        entries = {
            name: {"dtype": "F32", "shape": shape, "data_offsets": [0, 4 * math.prod(shape)]}
            for name, shape in weights.items()
        }
        header = json.dumps(entries).encode()
        data = self.normal(20_000, "f4").tobytes()
        (self.folder / "model.safetensors").write_bytes(
            struct.pack("<Q", len(header)) + header + data
        )

    def test_counts_what_transformers_computes(self) -> None:
        for record in RECORDS:
            with self.subTest(record["config"]["architectures"][0]):
                self.write_model(record["config"], record["weights"])
                answer = self.cli(
                    "model", "config.json", "--batch", record["batch"], "--seq", record["seq"]
                )
                for phase in ("prefill", "decode"):
                    self.assertEqual(answer[phase] and answer[phase]["flop"], record[phase])
                products = answer["prefill"]["products"]
                found = [product["weight"] for product in products if product["weight"]]
                self.assertEqual(len(found), len(set(found)))
                for product in products:
                    has_none = "·" in product["name"] or product["name"] == "Patch embedding"
                    self.assertEqual(product["weight"] is None, has_none, product["name"])

    def test_every_product_runs_on_its_weights(self) -> None:
        self.write_model(LLAMA["config"], LLAMA["weights"])
        commands = self.start(
            CLI, "model", ".", "--seq=5", "--layer=1", "--dtype=bf16", "--commands"
        ).stdout
        self.assertIn("layers.1.mlp.down_proj.weight", commands)
        path = f"{CLI.parent}:{os.environ['PATH']}"
        script = commands.replace(" run ", " run --repeat=1 ")
        done = self.start("sh", "-e", input=script, env={**os.environ, "PATH": path})
        self.assertEqual(done.stdout.count(" of bfloat16\n"), len(commands.splitlines()))

    def test_presets_have_the_published_sizes(self) -> None:
        """One token costs two FLOPs for each weight. The input embedding is not multiplied."""
        for name, weights in (
            ("llama-3-8b", 8.03e9 - 128256 * 4096),
            ("GPT2", 124.4e6 - 1024 * 768),
            ("smollm2-135m", 134.5e6),
        ):
            flop = self.cli("model", name, "--seq=1")["decode"]["flop"]
            self.assertAlmostEqual(flop / 2 / weights, 1, delta=0.002)
        for name in ("bert-base", "vit-base", "t5-small"):
            rows = list(csv.DictReader(self.start(CLI, "model", name, "--csv").stdout.splitlines()))
            total = sum(int(row["flop"]) for row in rows if row["phase"] == "prefill")
            self.assertEqual(total, self.cli("model", name)["prefill"]["flop"])

    def test_refuses_rather_than_guesses(self) -> None:
        for changes, cause in (
            ({"model_type": "mixtral"}, "'mixtral' is not known"),
            ({"model_type": None}, 'no "model_type"'),
            ({"hidden_size": None}, 'no "hidden_size"'),
            ({"num_hidden_layers": -1}, "whole number"),
            ({"num_key_value_heads": 3}, "do not divide"),
        ):
            self.write_model(LLAMA["config"] | changes, {})
            self.assertIn(cause, self.cli("model", "config.json", code=2)["error"]["message"])
        self.assertIn("presets are gpt2", self.cli("model", "nothing", code=2)["error"]["message"])
