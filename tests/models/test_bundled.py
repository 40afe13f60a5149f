import json
import subprocess
import sys
from pathlib import Path

import pytest

import tagger
from tagger.models.loading import BUNDLED

CASES = (Path(__file__).parents[1] / "cases.jsonl").read_text(encoding="utf-8").splitlines()


def tags_of(text):
    return {token.text: token.tag for tokens in tagger.load().tag_text(text) for token in tokens}


def test_the_first_thing_that_people_try():
    assert list(tags_of("Book that flight.").values()) == ["VB", "DT", "NN", "."]


def test_faults_reported_against_other_taggers():
    cases = [case for case in map(json.loads, CASES) if case["kind"] == "tag"]
    missed = [c["text"] for c in cases if not c["expect"].items() <= tags_of(c["text"]).items()]
    assert len(cases) == 12
    assert len(missed) <= 1, missed


def test_it_is_small_and_says_where_it_came_from():
    model = tagger.load()
    assert BUNDLED.stat().st_size <= 15_000_000
    assert model is tagger.load()
    assert model.tagsets == ("xpos", "upos")
    assert "CC BY-SA 4.0" in model.info["notes"]
    assert all("model-labelled" in corpus["name"] for corpus in model.info["corpora"][1:])


@pytest.mark.parametrize(("tagset", "least"), [("xpos", 0.955), ("upos", 0.96)])
def test_accuracy_and_calibration_on_ewt_dev(need_data, tagset, least):
    dev = tagger.read_corpus(need_data("en_ewt"), split="dev", tagset=tagset)
    result = tagger.evaluate(tagger.load(), dev, tagset=tagset, probabilities=True)
    assert result.accuracy > least
    assert result.calibration.error < 0.02


def test_tagging_imports_no_heavy_library():
    program = "import sys, tagger; tagger.load().tag_text('Go.'); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert not {"nltk", "sklearn", "scipy", "matplotlib", "tqdm"} & set(run.stdout.split())
