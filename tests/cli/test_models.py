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
        self.write_weights("model.safetensors", weights)

    def write_weights(self, file: str, weights: dict[str, list[int]]) -> None:
        entries = {
            name: {"dtype": "F32", "shape": shape, "data_offsets": [0, 4 * math.prod(shape)]}
            for name, shape in weights.items()
        }
        header = json.dumps(entries).encode()
        data = self.normal(20_000, "f4").tobytes()
        (self.folder / file).write_bytes(struct.pack("<Q", len(header)) + header + data)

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

    def test_follows_the_index_of_shards(self) -> None:
        self.write_model(LLAMA["config"], LLAMA["weights"])
        (self.folder / "model.safetensors").rename(self.folder / "a-leftover.safetensors")
        files = {name: f"part-{i % 2}.safetensors" for i, name in enumerate(LLAMA["weights"])}
        for file in set(files.values()):
            held = {name: shape for name, shape in LLAMA["weights"].items() if files[name] == file}
            self.write_weights(file, held)
        index = "model.safetensors.index.json"
        (self.folder / index).write_text(json.dumps({"weight_map": files | {"lost": "part-2"}}))
        for source in (".", "config.json", index):
            products = self.cli("model", source)["prefill"]["products"]
            found = [product["weight"].split(":") for product in products if product["weight"]]
            self.assertEqual(len(found), 8)
            for path, name in found:
                self.assertEqual(Path(path).name, files[name])
        for name in list(files)[1:3]:
            shape = LLAMA["weights"][name]
            answer = self.cli("run", f"{index}:{name}", shape[-1], "--repeat=1")
            self.assertEqual(answer["shape"], shape[:-1])
        message = self.cli("shape", f"{index}:lost", 3, code=2)["error"]["message"]
        self.assertIn("its shard part-2: No such file", message)

    def decode(self, **fields: Any) -> Any:
        sizes = {"hidden_size": 128, "num_attention_heads": 64, "intermediate_size": 8}
        config = sizes | {"num_hidden_layers": 1, "vocab_size": 8} | fields
        (self.folder / "config.json").write_text(json.dumps(config, separators=(",", ":")))
        return self.cli("model", "config.json", "--seq=5000")["decode"]

    def test_a_missing_key_has_the_default_of_transformers(self) -> None:
        for kind, defaults in (
            ("mistral", {"sliding_window": 4096, "num_key_value_heads": 8}),
            ("qwen2", {"num_key_value_heads": 32}),
            ("qwen3", {"num_key_value_heads": 32, "head_dim": 128}),
            ("gemma", {"num_key_value_heads": 16, "head_dim": 256}),
            ("llama", {"num_key_value_heads": 64}),
        ):
            with self.subTest(kind):
                self.assertEqual(
                    self.decode(model_type=kind), self.decode(model_type=kind, **defaults)
                )
                self.assertEqual(
                    self.decode(model_type=kind, num_key_value_heads=None),
                    self.decode(model_type=kind, num_key_value_heads=64),
                )
        self.assertEqual(
            self.decode(model_type="mistral", sliding_window=None),
            self.decode(model_type="mistral", sliding_window=5000),
        )

    def test_ignores_numbers_that_only_python_writes(self) -> None:
        odd = {"limit": [-math.inf, math.inf], "cap": math.inf, "mean": math.nan}
        self.assertEqual(self.decode(model_type="llama", **odd), self.decode(model_type="llama"))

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
