"""The features and limits that a CRF may use beyond the default ones."""

import dataclasses

import numpy as np
import pytest

import tagger
from tagger.columns import column_of
from tagger.crf import training
from tagger.crf.parameters import Pruning
from tagger.crf.scorer import CRFScorer
from tagger.document import Document
from tagger.words.features import NAMES
from tagger.words.vocabulary import FeatureSettings

TAGS = {
    "DET": "the", "ADJ": "old", "NOUN": "dog town harbour", "AUX": "has", "ADV": "almost never",
    "VERB": "run", "ADP": "in", "PUNCT": "-- -",
}  # fmt: skip
CORPUS = [[(word, tag)] for tag, words in TAGS.items() for word in words.split()] * 6


@pytest.fixture
def train(monkeypatch):
    def trained(corpus=CORPUS, **choices):
        settings = FeatureSettings(features=len(NAMES), spellings={"–": "--"})
        monkeypatch.setattr(training, "DESIGN", training.Design(features=settings, **choices))
        return tagger.train(corpus, method="crf", epochs=2, columns=())

    return trained


def slot(model, text):
    """That of the first template, for the word with a star."""
    words = text.split()
    position = next(at for at, word in enumerate(words) if "*" in word)
    forms = column_of(word.strip("*") for word in words)
    return model.scorer._cache.context_slots(forms, position)[0]


@pytest.mark.parametrize(
    ("template", "text", "alike", "unlike"),
    [
        ("word@-3", "in the old *dog", "run in old old *town", "the old *dog"),
        ("word@+3", "*dog has never run", "*in in in run in", "*dog has run"),
        ("word@verb-after", "*dog in town run", "run *dog run has", "run *dog"),
        ("word@auxiliary-before", "has run in *town", "has *run", "run *town has"),
        ("word@before-adverbs", "has almost never *run", "has *dog", "has dog never *run"),
        ("word@before-nominals", "in the old *town", "in *run", "in run the *town"),
        ("kinds@sentence", "Dog Run in *Town", "*The Old dog", "Dog Run in *Town harbour"),
        ("kinds@sentence", "The *dog", "I *run in town", "the *dog"),
        ("tag@0", "*dog", "*Town", "*old"),
        ("caseless@0", "*Dog", "*Town", "*town"),
        ("cluster@0", "*TOWN", "*harbour", "*dog"),
    ],
)
def test_what_a_template_tells_apart(train, template, text, alike, unlike):
    model = train(templates=[template], clusters={"town": 0, "harbour": 0, "dog": 1})
    assert slot(model, text) == slot(model, alike) != slot(model, unlike)


def test_traits_and_spellings_outlast_saving_and_adapting(train):
    model = train(templates=["cluster@0"], clusters={"town": 0, "old": 0})
    adapted = tagger.train([[("quay", "NOUN"), ("–", "PUNCT")]], init=model, epochs=1)
    for other in (tagger.Tagger.from_bytes(model.to_bytes()), adapted):
        assert slot(other, "*old") == slot(model, "*town") != slot(other, "*dog")
        assert other.scorer.vocabulary.extractor.spelling("–") == "--"
    assert adapted.knows("quay")


def test_a_capital_does_not_bar_the_tags_of_the_lower_case(train):
    corpus = [[("Marks", "PROPN")], [("marks", "VERB")], [("red", "ADJ")]] * 40
    scorer = train(corpus, lower_case_share=0.02, pruning=Pruning(listed_margin=10_000)).scorer
    states = scorer.trellis(Document(["Marks", "marks"], [0, 2])).arrays().states
    assert [scorer.labels.column(None)[state] for state in states] == ["PROPN", "VERB", "VERB"]


def test_later_templates_are_added_just_where_no_candidate_leads(sample_corpus, sentences):
    model = tagger.train(sample_corpus, method="crf", epochs=2, columns=())
    words = [word for sentence in sentences for word in sentence][:100]
    scorer, lead = model.scorer, 3

    def with_limits(templates=scorer.parameters.templates, **limits):
        parameters = scorer.parameters._replace(templates=templates, pruning=Pruning(**limits))
        return CRFScorer(scorer.labels, scorer.vocabulary, parameters, scorer.options)

    def columns(scorer):
        arrays = scorer.trellis(Document(words, [0, len(words)])).arrays()
        return [part.tolist() for part in np.split(arrays.scores, np.cumsum(arrays.widths)[:-1])]

    staged = with_limits(first_templates=6, lead=round(lead / scorer.parameters.step))
    early, whole = columns(with_limits(scorer.parameters.templates[:6])), columns(scorer)
    leads = [len(scores) == 1 or np.diff(sorted(scores))[-1] >= lead for scores in early]
    assert 10 < sum(leads) < 90
    assert columns(staged) == [(early if leads[at] else whole)[at] for at in range(len(words))]

    for step in tagger.explain(dataclasses.replace(model, scorer=staged), words[:20]).steps:
        for candidate in step.candidates:
            assert sum(term.score for term in candidate.terms) == pytest.approx(candidate.score)
