"""What the lessons say of numbers that the engine does not compute."""

import json
import unittest
from pathlib import Path

import numpy as np

LESSONS = Path(__file__).parents[2] / "resources" / "lessons"


class LessonsTest(unittest.TestCase):
    def test_attention_weights_are_the_softmax_of_its_scores(self) -> None:
        steps = json.loads((LESSONS / "09-attention.json").read_text())["steps"]
        scoring, mixing = [step["problem"] for step in steps if "problem" in step][:2]
        q, k, weights = (
            np.array(np.hsplit(np.array(json.loads(text)), scoring["heads"]))
            for text in (scoring["a"], scoring["b"], mixing["a"])
        )
        powers = np.exp(q @ k.transpose(0, 2, 1))
        np.testing.assert_allclose(weights, powers / powers.sum(2, keepdims=True), atol=0.005)
        np.testing.assert_allclose(weights.sum(2), 1)
