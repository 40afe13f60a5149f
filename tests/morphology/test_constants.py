"""Every constant of training matters. If one were 0, its test here would fail."""

import importlib

import numpy as np
import pytest

import tagger
from tagger.morphology import FeaturePredictor, Lemmatizer
from tagger.morphology.feats import training as feats_training
from tagger.morphology.lemmas import training as lemma_training
from tagger.sentences import documents_of
from tagger.words.dictionary import Dictionary

CONSTANTS = {
    "feats.training": "RATE DAMPING NEGLIGIBLE DROPOUT MASKED_SHARE TAG_NOISE BYTES_PER_WORD "
    "LARGE_CORPUS SENTENCES_PER_RATE RATE_EXPONENT FURTHER_EPOCHS",
    "feats.learning": "EARLY_WEIGHT LEARNED",
    "feats.stems": "MOST_CUT SHORTEST LEXICAL_SHARE",
    "feats.gaps": "MOST_CORRECTIONS",
    "lemmas.training": "RATE DAMPING NEGLIGIBLE DROPOUT LABEL_NOISE MASKED_SHARE EPOCHS "
    "DICTIONARY_SAMPLE SMALL_CORPUS ENTRIES_PER_CHANGE",
    "lemmas.edits": "LONGEST_ADDITION LONGEST_CHANGE SHORTEST_STEM",
    "lemmas.table": "INFLECTED_SHARE",
}


@pytest.fixture(scope="module")
def czech(need_data):
    return tagger.read_corpus(need_data("cs_cltt"), split="train")


@pytest.fixture(scope="module")
def learn(czech):
    """Trains a part on some sentences, continues it on others, and returns all that it saves."""
    first, second = (list(documents_of(part)) for part in (czech[:120], czech[120:140]))
    pairs = [zip(each.words, each.columns["lemma"], strict=True) for each in first]
    dictionary = Dictionary.of((pair for each in pairs for pair in each), "test")

    def saved(module):
        if module.startswith("feats"):
            part = FeaturePredictor.train(first, epochs=2)
        else:
            part = Lemmatizer.train(first, dictionary=dictionary)
        fields, arrays, _ = part.continued(second).saved()
        return fields, {name: array.tobytes() for name, array in arrays.items()}

    return saved


@pytest.fixture(scope="module")
def usual(learn):
    return {part: learn(part) for part in ("feats", "lemmas")}


@pytest.mark.parametrize(
    ("module", "name"), [(key, name) for key, names in CONSTANTS.items() for name in names.split()]
)
def test_a_constant_changes_what_is_learned(learn, usual, monkeypatch, module, name):
    monkeypatch.setattr(importlib.import_module(f"tagger.morphology.{module}"), name, 0)
    try:
        is_same = learn(module) == usual[module.split(".")[0]]
    except (ValueError, ZeroDivisionError):  # It is a divisor or a step.
        is_same = False
    assert not is_same


def test_noise_keeps_feats_from_copying_the_errors_of_xpos(czech, monkeypatch):
    model = tagger.train(czech[:350], columns=())
    gold = list(documents_of(czech[350:]))
    tagged = [model.tag_batch(document.replace(columns={})) for document in gold]

    def accuracy():
        predictor = FeaturePredictor.train(documents_of(czech[:350]))
        found = [value for document in tagged for value in predictor.predict(document)]
        return np.mean(np.array(found) == [v for each in gold for v in each.columns["feats"]])

    with_noise = accuracy()
    monkeypatch.setattr(feats_training, "TAG_NOISE", 0)
    assert with_noise > accuracy() + 0.005


def test_a_larger_corpus_gets_fewer_epochs_and_more_weights_within_limits(document):
    sizes = (100, 2000, 50_000, 200_000, 10**7)
    assert list(map(feats_training.epochs_for, sizes)) == [48, 20, 12, 5, 2]
    counts = [lemma_training.weight_count(range(size)) for size in (10, 10_000, 10**7)]
    assert counts == [1 << 16, 320_000, 1 << 22]
    tiny = FeaturePredictor.train([document(["a/X/A=1"], ["upos", "feats"])])
    assert len(tiny.weights) > 1 << 16


def test_in_a_larger_corpus_an_edit_must_serve_more_lemmas():
    entries = [lemma_training.LemmaEntry(f"{s}ix", "X", "_", "_", s) for s in ("bal", "dom")]
    kept = [len(lemma_training.edits_of(entries, total).endings) for total in (10_000, 60_000)]
    assert kept == [1, 0]


@pytest.mark.parametrize(
    ("usual", "rare", "wanted"), [(9, 2, "be"), (9, 3, "have"), (300, 3, "be")]
)
def test_a_second_lemma_that_is_rare_is_taken_for_an_error(document, usual, rare, wanted):
    corpus = ["'s/AUX/_/be late/ADJ/_/late"] * usual + ["'s/AUX/_/have got/VERB/_/get"] * rare
    assert Lemmatizer.train([document(corpus)]).predict(document(corpus[-1:]))[0] == wanted


def test_a_few_cells_without_features_are_believed(document, bare):
    rows = ["cat/NOUN/Number=Sing a/DET/Definite=Ind"] * 30 + ["cat/NOUN/_ a/DET/Definite=Ind"]
    corpus = document([*rows, *["km/NOUN/_ a/DET/Definite=Ind"] * 3], ["upos", "feats"])
    assert FeaturePredictor.train([corpus]).predict(bare(corpus))[-2] == "_"
