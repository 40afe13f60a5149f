"""A new method is one class and one row in the table."""

import pickle
from collections import Counter

import numpy as np

import tagger
from tagger.labels import Labels
from tagger.lattice import Transitions, Trellis
from tagger.models.methods import METHODS, Method
from tagger.storage.part import Part
from tagger.training_data import labels_of
from tagger.words.terms import Term


class MostFrequent:
    OPTIONS = ()

    def __init__(self, labels, usual):
        self.labels, self.usual = labels, usual
        self.transitions = Transitions.of_rows(np.zeros((len(labels) + 1,) * 2))

    @classmethod
    def train(cls, data):
        pairs = [p for one in data.documents for p in zip(one.words, labels_of(one), strict=True)]
        labels, states = Labels.learn(Counter(label for _, label in pairs), data.tagset)
        ranked = Counter(pairs).most_common()[::-1]
        yield cls(labels, {word: states[label] for (word, label), _ in ranked})

    def trellis(self, document, limits):
        """It ignores the limits, which the model applies."""
        words, offsets = document.words, document.offsets
        states = [self.usual.get(word, 0) for word in words]
        widths, scores = np.ones(len(words), int), np.zeros(len(words))
        return Trellis.of_candidates(len(self.labels), widths, states, scores, np.diff(offsets))

    def knows(self, word):
        return word in self.usual

    def terms(self, sentence, position, state):
        return [Term("its usual tag", 0.0)]

    def temperature(self, words):
        return 1.0

    def saved(self):
        return Part({"usual": self.usual})

    @classmethod
    def load(cls, part, labels, dictionary):
        return cls(labels, part.fields["usual"])


def test_a_trivial_scorer_gets_every_interface(monkeypatch, sample_corpus):
    monkeypatch.setitem(METHODS, "usual", Method(__name__, "MostFrequent", "ignores context"))
    model = pickle.loads(pickle.dumps(tagger.train(sample_corpus, method="usual")))
    assert model.tag(["the", "zorb"]) == [("the", "DT"), ("zorb", model.labels.column(None)[0])]
    assert model.tag(["the"], allowed=["NN"]) == [("the", "NN")]
    assert [token.upos for token in model.tag_text("the.")[0]] == ["DET", "PUNCT"]
    assert model.probabilities(["the"]) == [{"DT": 1}]
    assert tagger.explain(model, "the").steps[0].chosen.label() == "DT DET"
    assert tagger.evaluate(model, sample_corpus).accuracy > 0.85
