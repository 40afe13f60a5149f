"""Kinds of fault that have been reported against other taggers, in several languages.

The cases in word-cases.jsonl are model-written and model-labelled. One that names a `model` is
tagged by a CRF trained on that treebank, with its language's dictionary.
"""

import functools
import json
from pathlib import Path

import pytest

import tagger
from tagger.languages.dictionaries import is_recommended

LINES = (Path(__file__).parent / "word-cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
KNOWN_FAILURES = {
    "One spoke of the wheel was bent.",
    "He sate vpon the hill vntil night.",
    "La fille ferme la fenêtre.",
    "Prenez un crayon.",
    "Je te donne ton livre.",
    "Tu parlais trop vite.",
    "Il faut qu'elle parte demain.",
    "Il se souvient des vacances.",
    "Bu köprüyü II. Murat yaptırdı.",
}


@functools.cache
def trained(folder):
    files = sorted(folder.glob("*-train.conllu")) or sorted(folder.glob("*.conllu"))
    language = folder.name.split("_")[0]
    dictionary = language if is_recommended(language) else None
    return tagger.train(*map(tagger.read_corpus, files), method="crf", dictionary=dictionary)


def found_and_expected(case, sentences):
    kind, expected = case["kind"], case.get("expect") or case["feats"]
    tokens = [token for sentence in sentences for token in sentence]
    texts = [token.text for token in tokens]
    words = {word.form: word for token in tokens for word in token.words}
    if kind == "sentences":
        return [case["text"][each[0].start : each[-1].end] for each in sentences], expected
    if kind in ("tokens", "keeps"):
        return [text for text in texts if kind == "tokens" or text in expected], expected
    if kind == "words":
        forms = {token.text: [word.form for word in token.words] for token in tokens}
        return {text: forms.get(text) for text in expected}, expected
    found = {form: getattr(words.get(form), kind, "") for form in expected}
    if kind == "feats":
        for form, bundle in found.items():
            found[form] = "|".join(v for v in bundle.split("|") if v in expected[form].split("|"))
    return found, expected


@pytest.mark.parametrize("case", CASES, ids=[case["text"] for case in CASES])
def test_a_case(case, need_data, request):
    model = trained(need_data(case["model"])) if "model" in case else tagger.load()
    if case["text"] in KNOWN_FAILURES:
        request.applymarker(pytest.mark.xfail(reason="known failure"))
    found, expected = found_and_expected(case, model.tag_text(case["text"]))
    assert found == expected


def test_three_quarters_of_the_cases_are_required_to_pass():
    assert len(KNOWN_FAILURES) <= len(CASES) / 4
