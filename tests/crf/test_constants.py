"""Every constant of the CRF's training does something. Setting one to zero fails a test here."""

import numpy as np
import pytest

import tagger
from tagger.crf import continuing, training
from tagger.words.features import NAMES
from tagger.words.vocabulary import FeatureSettings


def zeroed(monkeypatch, module, name):
    """`name` is that of a constant, or `SETTINGS.field`."""
    owner, _, field = name.partition(".")
    value = getattr(module, owner)
    zero = value._replace(**{field: 0}) if field else (0,) * len(value) if "SHARES" in name else 0
    monkeypatch.setattr(module, owner, zero)


def crf(corpus, **options):
    return tagger.train(corpus, method="crf", columns=(), **options)


@pytest.fixture(scope="module")
def corpus():
    """A frequent word has a stray tag, a second word has two tags, and the rest are rare."""
    random = np.random.default_rng(0)
    rare = [(f"w{n}", random.choice(["NOUN", "ADJ"])) for n in random.integers(300, size=1100)]
    walks = [("walk", "VERB" if random.random() < 0.95 else "NOUN") for _ in rare]
    sentences = [[("the", "DET"), *pair, ("run", "VERB")] for pair in zip(rare, walks, strict=True)]
    return [*sentences, [("the", "NOUN")]]


@pytest.mark.parametrize(
    "name",
    ["CLASS_SHARES", "TAG_DICTIONARY_COUNT", "TAG_DICTIONARY_SHARE"]
    + [f"SETTINGS.{field}" for field in training.TrainingSettings._fields],
)
def test_a_constant_changes_the_model(monkeypatch, corpus, name):
    usual = crf(corpus, epochs=1).to_bytes()
    zeroed(monkeypatch, training, name)
    assert crf(corpus, epochs=1).to_bytes() != usual


@pytest.mark.parametrize(
    "name",
    ["MOST_ROUNDS", "CORRECTING.rate"]
    + [f"GENTLE.{field}" for field in ("rate", "transition_rate", "damping", "dropout", "margin")],
)
def test_a_constant_changes_the_continued_model(monkeypatch, corpus, name):
    first, corrections = crf(corpus[:50]), [[("the", "DET"), ("cow", "VERB"), ("run", "NOUN")]] * 9
    usual = crf(corrections, init=first).to_bytes()
    zeroed(monkeypatch, continuing, name)
    assert crf(corrections, init=first).to_bytes() != usual


def test_the_caseless_class_ignores_a_stray_tag(monkeypatch, corpus):
    design = training.Design(features=FeatureSettings(features=len(NAMES)))
    monkeypatch.setattr(training, "DESIGN", design)
    vocabulary = crf([*corpus, *[[("a", "DET")]] * 10], epochs=1).scorer.vocabulary
    the, a, run = (
        vocabulary.attributes[vocabulary.extractor.find(w), 2] for w in ["the", "a", "run"]
    )
    assert the == a != run


def test_a_large_corpus_gets_more_slots_and_a_higher_temperature(corpus):
    small, large = crf(corpus[:50], epochs=1), crf(corpus * 10, epochs=1)
    assert large.scorer.parameters.slots() > small.scorer.parameters.slots() > 1e6
    assert large.temperature > small.temperature > 1


@pytest.mark.parametrize(
    "name", ["CLASS_COUNT", "FEWEST_SLOTS", "SETTINGS.transition_rate", "SETTINGS.dropout"]
)
def test_a_constant_makes_the_model_more_accurate(monkeypatch, need_data, name):
    names = "hu_szeged", "ru_gsd", "el_gdt"
    treebanks = [tagger.read_corpus(need_data("ud-dev") / f"{one}.conllu.gz") for one in names]

    def accuracy():
        models = [crf(one[: len(one) // 2]) for one in treebanks]
        results = map(tagger.evaluate, models, [one[len(one) // 2 :] for one in treebanks])
        return sum(result.accuracy for result in results)

    usual = accuracy()
    zeroed(monkeypatch, training, name)
    assert usual > accuracy()
