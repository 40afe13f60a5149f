"""A dictionary as evidence for tags."""

import itertools

import numpy as np
import pytest

import tagger
from tagger.words.dictionary import Dictionary
from tagger.words.dictionary_features import NAMES, dictionary_features
from tagger.words.features import ALL_NAMES
from tagger.words.lemma_classes import LemmaClasses

# Spelling says nothing of these stems' tags, so a model can only guess without a dictionary.
STEMS = ["".join(letters) for letters in itertools.product("bdgklmnp", "aeiou", "rst", "aeiou")]
np.random.default_rng(0).shuffle(STEMS)
TAGS = dict(zip(STEMS, itertools.cycle(["NOUN", "VERB"])))
SEEN, UNSEEN = STEMS[:400], STEMS[400:]
CORPUS = [[(stem + "x", TAGS[stem])] for stem in SEEN]
FORMS = [(stem + "x", stem) for stem in STEMS]
EVIDENCE = {
    "other forms": (FORMS + [(s + ("ing" if TAGS[s] == "VERB" else "en"), s) for s in STEMS], []),
    "own tags": ([(form, "", TAGS[stem][0]) for form, stem in FORMS], []),
    "edit": ([(form, stem + "er" * (TAGS[stem] == "VERB")) for form, stem in FORMS], []),
    "lemma's tags in the corpus": (
        FORMS + [("q" + stem + "z", stem) for stem in STEMS],
        [[("q" + stem + "z", TAGS[stem])] for stem in STEMS],
    ),
}


def accuracy(model):
    predicted = model.predict([[stem + "x"] for stem in UNSEEN])
    return np.mean([tags == [TAGS[stem]] for stem, tags in zip(UNSEEN, predicted, strict=True)])


@pytest.mark.parametrize("method", ["hmm", "crf"])
@pytest.mark.parametrize("kind", EVIDENCE)
def test_each_kind_of_evidence_tags_unknown_words(method, kind):
    entries, more = EVIDENCE[kind]
    model = tagger.train(CORPUS + more, method=method, dictionary=Dictionary.of(entries, kind))
    assert accuracy(model) > 0.95
    assert accuracy(tagger.Tagger.from_bytes(model.to_bytes())) == accuracy(model)
    assert accuracy(tagger.train(CORPUS + more, method=method)) < 0.7

    [step] = tagger.explain(model, [UNSEEN[0] + "x"]).steps
    for one in step.candidates if len(step.candidates) > 1 else ():
        assert sum(term.score for term in one.terms) == pytest.approx(one.score)


def test_a_continued_crf_keeps_its_dictionary():
    entries, more = EVIDENCE["lemma's tags in the corpus"]
    model = tagger.train(CORPUS + more, method="crf", dictionary=Dictionary.of(entries, "stems"))
    assert accuracy(tagger.train([[("new", "NOUN")]], init=model)) > 0.95


def test_a_word_does_not_see_its_own_vote():
    lemmas = np.array([5, 5, 5, 7, 0, 0], np.uint64)
    classes = LemmaClasses.of(lemmas, np.array([1, 1, 0, 3, 2, 2]))
    assert classes.of_words.tolist() == [1 | 2 << 16, 1 | 2 << 16, 2, 0, 0, 0]
    new = classes.of_new_words(np.array([5, 7, 9, 0], np.uint64))
    assert new.tolist() == [2 | 1 << 16, 4, 0, 0]


def test_a_capital_chooses_between_entries():
    dictionary = Dictionary.of([("essen", "essen"), ("Essen", "Essen"), ("gut", "gut")], "de")
    _, lemmas = dictionary_features(dictionary, ["essen", "Essen", "ESSEN", "gut", "Gut", "x"])
    assert lemmas[0] != lemmas[1] == lemmas[2] and lemmas[3] == lemmas[4] and not lemmas[5]


def test_every_feature_has_a_name():
    dictionary = Dictionary.of([("a", "b", "N"), ("a", "c", "V")], "two")
    assert dictionary_features(dictionary, ["a"])[0].shape == (1, len(NAMES))
    extractor = tagger.train([[("a", "N")]], dictionary=dictionary).scorer.vocabulary.extractor
    [row] = extractor.extract_all(["a"], [False])
    assert row[len(ALL_NAMES) - 1] == dictionary_features(dictionary, ["a"])[0][0, -1] != 0
    assert len(row) == len(ALL_NAMES) + 2  # the four whole numbers that follow the features
