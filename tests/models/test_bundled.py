import json
import subprocess
import sys
from pathlib import Path

import pytest

import tagger
from experiments.bundled.texts import TEXTS
from tagger.models import flatten
from tagger.models.loading import BUNDLED

KNOWN_FAILURES = {
    "R2D2 rolled into the room.",  # EWT makes such codes common nouns
}


def cases(name, kind):
    lines = (Path(__file__).parents[1] / name).read_text(encoding="utf-8").splitlines()
    found = [case for case in map(json.loads, lines) if "model" not in case]
    return [case for case in found if case["kind"] == kind]


def marked(case):
    fails = pytest.mark.xfail(case["text"] in KNOWN_FAILURES, reason="known failure", strict=True)
    return pytest.param(case, marks=fails, id=case["text"])


TAG_CASES, LEMMA_CASES = cases("cases.jsonl", "tag"), cases("real-text-cases.jsonl", "lemma")


def tokens_of(text):
    return [token for tokens in tagger.load().tag_text(text) for token in tokens]


def test_the_first_thing_that_people_try():
    assert [token.tag for token in tokens_of("Book that flight.")] == ["VB", "DT", "NN", "."]


def test_no_case_is_lost():
    assert (len(TAG_CASES), len(LEMMA_CASES)) == (12, 17)


@pytest.mark.parametrize("case", list(map(marked, TAG_CASES + LEMMA_CASES)))
def test_a_fault_reported_against_another_tagger(case):
    tokens = [token for token in tokens_of(case["text"]) if token.text in case["expect"]]
    assert {token.text: getattr(token, case["kind"]) for token in tokens} == case["expect"]


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("I saw it.", "saw", "see"),
        ("The saw is blunt.", "saw", "saw"),
        ("He's tired.", "'s", "be"),
        ("He's got a cold.", "'s", "have"),
        ("She's already finished.", "'s", "have"),
        ("The leaves turned yellow.", "leaves", "leaf"),
        ("She leaves at noon.", "leaves", "leave"),
        ("The foodies ate early.", "foodies", "foodie"),
        ("The Normans came later.", "Normans", "Norman"),
        ("He speaketh the truth.", "speaketh", "speak"),
        ("She walk'd home.", "walk'd", "walk"),
    ],
)
def test_a_lemma_depends_on_the_use(text, word, lemma):
    assert [token.lemma for token in tokens_of(text) if token.text == word] == [lemma]


@pytest.mark.parametrize("mark", [";", "--", "–", "—"])
def test_semicolons_and_dashes_are_colons(mark):
    assert tokens_of(f"It was late {mark} we went home.")[3].tag == ":"


def test_a_dash_between_years_is_no_colon():
    assert tokens_of("The war of 1914–1918 ended.")[4].tag == "SYM"


def test_it_is_small_and_says_where_it_came_from():
    model = tagger.load()
    assert BUNDLED.stat().st_size <= 20_000_000
    assert model is tagger.load()
    assert model.columns == ("xpos", "upos", "feats", "lemma")
    assert "CC BY-SA 4.0" in model.info["notes"]
    assert all("model-labelled" in corpus["name"] for corpus in model.info["corpora"][1:])
    for text in TEXTS.values():
        assert all(source.credit() in model.info["notes"] for source in text.sources)
    assert "Copyright 2006 by Princeton University" in model.info["notes"]


@pytest.mark.parametrize(("tagset", "least"), [("xpos", 0.963), ("upos", 0.968)])
def test_accuracy_and_calibration_on_ewt_dev(need_data, tagset, least):
    dev = tagger.read_corpus(need_data("en_ewt"), split="dev", tagset=tagset)
    result = tagger.evaluate(tagger.load(), dev, tagset=tagset, probabilities=True)
    assert result.accuracy > least
    assert result.calibration.error < 0.01
    assert result.feats.accuracy > 0.97
    assert result.lemmas.accuracy > 0.979


def test_tagging_imports_no_heavy_library():
    program = "import sys, tagger; tagger.load().tag_text('Go.'); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert not {"nltk", "sklearn", "scipy", "matplotlib", "tqdm"} & set(run.stdout.split())


def test_lemmas_and_features_follow_a_given_tag():
    columns = {"upos": ["PRON", "VERB", "NOUN"], "xpos": ["PRP", "VBP", "NNS"]}
    given = flatten([["I", "saw", "logs"]]).with_columns(columns)
    found = tagger.load().tag_batch(given, keep=True, columns=["feats", "lemma"]).columns
    assert found["lemma"] == ["I", "saw", "log"]
    assert "Tense=Pres" in found["feats"][1]
