"""Faults reported against other tools, in text as it is found. The cases are model-labelled."""

import json
from pathlib import Path

import pytest

import tagger

LINES = (Path(__file__).parents[1] / "real-text-cases.jsonl").read_text("utf-8").splitlines()
CASES = [case for case in map(json.loads, LINES) if "model" not in case and case["kind"] != "lemma"]


@pytest.fixture(scope="module")
def model():
    return tagger.load()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["group"])
def test_the_bundled_model(model, case):
    text, sentences = case["text"], model.tag_text(case["text"])
    tokens = [token for sentence in sentences for token in sentence]
    if case["kind"] == "sentences":
        assert [text[found[0].start : found[-1].end] for found in sentences] == case["expect"]
    elif case["kind"] == "tokens":
        assert [token.text for token in tokens] == case["expect"]
    else:
        found = {token.text: token.tag for token in tokens if token.text in case["expect"]}
        assert found == case["expect"]
