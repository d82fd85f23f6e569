"""Counts the FLOPs of small models as transformers really runs them, for the tests of `model`.

Run it with an interpreter that has torch and transformers. It rewrites tests/data/models.jsonl.
"""

import importlib
import json
import tempfile
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch.utils.flop_counter import FlopCounterMode

transformers = importlib.import_module("transformers")

RECORDS = Path(__file__).parents[1] / "data" / "models.jsonl"
BATCH, SEQUENCE = 3, 7

BERT = dict(
    hidden_size=24, intermediate_size=40, num_attention_heads=4, num_hidden_layers=2, vocab_size=50
)
DISTILBERT = dict(dim=24, hidden_dim=40, n_heads=4, n_layers=2, vocab_size=50)
VIT = dict(BERT, image_size=20, patch_size=4, num_labels=11)
LLAMA = dict(BERT, num_key_value_heads=2)
T5 = dict(
    d_model=24, d_ff=40, d_kv=10, num_heads=4, num_layers=2, num_decoder_layers=3, vocab_size=50
)
MODELS: dict[str, dict[str, Any]] = {
    "BertModel": BERT,
    "BertForMaskedLM": BERT,
    "BertForSequenceClassification": dict(BERT, num_labels=5),
    "BertForQuestionAnswering": BERT,
    "RobertaForMaskedLM": BERT,
    "XLMRobertaForSequenceClassification": BERT,
    "DistilBertModel": DISTILBERT,
    "DistilBertForMaskedLM": DISTILBERT,
    "DistilBertForTokenClassification": dict(DISTILBERT, num_labels=9),
    "ViTModel": VIT,
    "ViTForImageClassification": VIT,
    "GPT2LMHeadModel": dict(n_embd=24, n_head=4, n_layer=2, vocab_size=50),
    "GPT2Model": dict(n_embd=24, n_head=4, n_layer=2, n_inner=40, vocab_size=50),
    "LlamaForCausalLM": LLAMA,
    "MistralForCausalLM": dict(LLAMA, sliding_window=4),
    "Qwen2ForCausalLM": LLAMA,
    "Qwen3ForCausalLM": dict(LLAMA, head_dim=10),
    "GemmaForCausalLM": dict(LLAMA, head_dim=10, num_key_value_heads=1),
    "T5ForConditionalGeneration": T5,
    "T5EncoderModel": T5,
    "MT5ForConditionalGeneration": T5,
}


def count(model: Any, **inputs: Any) -> int:
    with FlopCounterMode(display=False) as counter:
        model(**inputs)
    # Rotary embeddings take their angles from a product with one term, which is no work of note.
    rotary = [
        flops for name, flops in counter.get_flop_counts().items() if name.endswith("rotary_emb")
    ]
    return int(counter.get_total_flops() - sum(sum(flops.values()) for flops in rotary))


def count_phases(name: str, model: Any) -> tuple[int, int | None]:
    tokens = torch.full((BATCH, SEQUENCE), 5)
    earlier, last = tokens[:, :-1], tokens[:, -1:]
    if name.startswith("ViT"):
        return count(model, pixel_values=torch.ones(BATCH, 3, 20, 20)), None
    if name.endswith("Generation"):
        past = model(input_ids=tokens, decoder_input_ids=earlier, use_cache=True)
        cache = dict(
            encoder_outputs=(past.encoder_last_hidden_state,), past_key_values=past.past_key_values
        )
        return count(model, input_ids=tokens, decoder_input_ids=last), count(
            model, decoder_input_ids=last, **cache
        )
    prefill = count(model, input_ids=tokens)
    if not name.startswith("GPT2") and not name.endswith("CausalLM"):
        return prefill, None
    past = model(input_ids=earlier, use_cache=True)
    return prefill, count(model, input_ids=last, past_key_values=past.past_key_values)


def record(name: str, sizes: dict[str, Any]) -> dict[str, Any]:
    kind = getattr(transformers, name)
    model = kind(kind.config_class(**sizes, attn_implementation="eager")).eval()
    prefill, decode = count_phases(name, model)
    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder)
        config = json.loads((Path(folder) / "config.json").read_text())
        with safe_open(f"{folder}/model.safetensors", "pt") as file:
            shapes = {key: file.get_slice(key).get_shape() for key in list(file.keys())}
    weights = {
        key: shape for key, shape in shapes.items() if len(shape) == 2 and ".1.layer" not in key
    }
    return dict(
        config=config, batch=BATCH, seq=SEQUENCE, prefill=prefill, decode=decode, weights=weights
    )


if __name__ == "__main__":
    RECORDS.write_text("".join(json.dumps(record(*entry)) + "\n" for entry in MODELS.items()))
