"""The parts that correct the rules' sentences and tokens, and how a treebank trains them.

atoms.py defines a *place* and its *kind*, and stops.py explains the exceptions for full stops.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tagger.document import Document
from tagger.hashing import KeyTable
from tagger.storage.part import Part, joined
from tagger.text.learned.atoms import ATOM, Atoms
from tagger.text.learned.boundaries import decide_sentences, decide_tokens
from tagger.text.learned.classifier import Classifier, load_classifier, load_scores
from tagger.text.learned.corpus import token_spans
from tagger.text.learned.counts import TokenCounts
from tagger.text.learned.fitting import (
    SIGNIFICANT,
    Booleans,
    ChainCRF,
    ClassifierExamples,
    Softmax,
    fit,
    improvement,
)
from tagger.text.learned.stops import EXCEPTIONS, ORDINALS, STOP_BIT, Stops, load_stops
from tagger.text.learned.templates import SENTENCE_TEMPLATES, WORD_TEMPLATES
from tagger.text.rules import Segmentation

# These were chosen on dev splits.
FEWEST_ERRORS = 2  # The rules must err this often at a kind of place before it is classified,
LEAST_ERROR_RATE = 0.002  # and at this share of such places.
FEWEST_TOKENS = 5000  # In a smaller treebank, it says little that a word is unknown.
PRIORS = (2.0, 2.0, 1.0)
"""The log odds of the rules' sentences, of their tokens, and of a known word elsewhere."""

_TABLES = ("unspaced", "sentence_kinds", "word_kinds")


class Fold(NamedTuple):
    """A part of a treebank, with the rules' tokens and the counts that the other parts give."""

    gold: Document
    tokens: Segmentation
    counts: TokenCounts


class Boundaries(NamedTuple):
    """A classifier for sentences and one for tokens, and the kinds of place that each decides."""

    unspaced: KeyTable
    """The scripts, apart from ideographs and kana, that are written without spaces."""
    sentence_kinds: KeyTable
    word_kinds: KeyTable
    stops: Stops
    sentences: Classifier
    words: Classifier
    priors: Sequence[float]

    def correct(
        self, text: str, tokens: Segmentation, counts: TokenCounts, by_line: bool
    ) -> Segmentation:
        """Return the rules' tokens and sentences as the treebank would have them."""
        atoms = Atoms(text, tokens, self.unspaced)
        atoms.look_up(counts, self.word_kinds)
        sentence, token, known = self.priors
        if not by_line:
            self.stops.apply(atoms)
            knows_marks = counts.has_punctuation or not self.sentence_kinds.count
            decide_sentences(atoms, self.sentences, self.sentence_kinds, sentence, knows_marks)
        decide_tokens(atoms, self.words, ChainCRF.TRANSITIONS, token, known)
        return atoms.segmentation()

    @classmethod
    def untrained(cls, unspaced: KeyTable) -> Self:
        """Return parts that change nothing."""
        sentences = Classifier("sentence", ATOM, SENTENCE_TEMPLATES, (), np.zeros((0, 1)))
        words = Classifier("word", ATOM, WORD_TEMPLATES, (), np.zeros((0, 4)))
        stops = Stops({}, {"abbreviations": (), "ordinal_tags": ()})
        return cls(unspaced, KeyTable(), KeyTable(), stops, sentences, words, PRIORS)

    def trained(self, folds: Sequence[Fold]) -> Self:
        """Find the kinds of place where the rules err, and train the classifiers on those."""
        texts = [Atoms(fold.gold.text or "", fold.tokens, self.unspaced) for fold in folds]
        truths = [_truth(atoms.table, fold.gold) for atoms, fold in zip(texts, folds, strict=True)]
        tokens, sentences = np.hstack(truths)

        def rows() -> Any:
            return np.concatenate([atoms.table for atoms in texts])

        word_kinds = _unreliable(rows(), "token", "word_kind", tokens, self.word_kinds)
        for atoms, fold in zip(texts, folds, strict=True):
            atoms.look_up(fold.counts, word_kinds)
            self.stops.find(atoms)
        stops = _with_tables(self.stops, rows(), sentences)
        for atoms in texts:
            stops.find(atoms)
        stops = _with_allowed(stops, rows(), tokens, sentences)
        for atoms in texts:
            stops.apply(atoms)
        sentence_kinds = _unreliable(
            rows(), "sentence", "sentence_kind", sentences, self.sentence_kinds
        )

        by_rule = rows()["is_token"] > 0
        pairs = list(zip(texts, truths, strict=True))
        examples = [self._sentence_examples(*pair, sentence_kinds) for pair in pairs]
        sentence_classifier = fit(self.sentences, Softmax, examples)
        word_classifier = fit(self.words, ChainCRF, [self._word_examples(*pair) for pair in pairs])
        # If words repeat enough, the prior alone mends the rules, and no weights are learned.
        gain = improvement(tokens, by_rule, rows()["is_token"] > 0)
        corrects_words = word_classifier is not self.words or gain > SIGNIFICANT
        corrects_sentences = sentence_classifier is not self.sentences
        return self._replace(
            sentence_kinds=sentence_kinds if corrects_sentences else self.sentence_kinds,
            word_kinds=word_kinds if corrects_words else self.word_kinds,
            stops=stops,
            sentences=sentence_classifier,
            words=word_classifier,
        )

    def _sentence_examples(
        self, atoms: Atoms, truth: Booleans, kinds: KeyTable
    ) -> ClassifierExamples:
        recorder = self.sentences.recorder()
        decide_sentences(atoms, recorder, kinds, self.priors[0], True)
        examples = ClassifierExamples.recorded_by(recorder)
        places = atoms.table["start"].searchsorted(examples.rows["start"])
        return examples._replace(targets=truth[1, places, None])

    def _word_examples(self, atoms: Atoms, truth: Booleans) -> ClassifierExamples:
        """The tokens are decided inside the treebank's own sentences."""
        recorder, table = self.words.recorder(), atoms.table
        table["is_sentence"] = truth[1]
        decide_tokens(atoms, recorder, ChainCRF.TRANSITIONS, *self.priors[1:])
        cuts = np.where(table["token_is_free"], truth[0], table["is_token"])
        (places,) = table["token_is_free"].nonzero()
        outcomes = 2 * cuts[places - 1] + cuts[places]
        return ClassifierExamples.recorded_by(recorder)._replace(
            targets=outcomes[:, None] == np.arange(4)
        )

    def saved(self) -> Part:
        """Return the plain data that `load` takes."""
        arrays = {name: getattr(self, name).keys().astype(np.uint32) for name in _TABLES}
        own = Part({}, arrays | {"boundary_leans": np.array(self.priors)})
        return joined(own, self.stops.saved(), self.sentences.saved(), self.words.saved())

    @classmethod
    def load(cls, part: Part) -> Self:
        """Check and rebuild what `saved` returned."""
        tables = [KeyTable(part.array(name, np.uint32, None)) for name in _TABLES]
        sentences = load_classifier(part, "sentence", ATOM, 1)
        words = load_classifier(part, "word", ATOM, 4)
        priors = load_scores(part, "boundary_leans", np.float64, len(PRIORS)).tolist()
        return cls._make([*tables, load_stops(part), sentences, words, priors])


def _truth(rows: Any, gold: Document) -> Booleans:
    """Return (2, atoms): where the treebank begins a token, and where a sentence."""
    assert gold.starts is not None
    sentences = np.isin(rows["start"], gold.starts[gold.offsets[:-1]]) & (rows["is_token"] > 0)
    sentences[:1] = True
    return np.stack([np.isin(rows["start"], token_spans(gold)[:, 0]), sentences])


def _unreliable(rows: Any, unit: str, kind: str, truth: Booleans, known: KeyTable) -> KeyTable:
    """Add to the `known` kinds of place those at which the rules err often enough to learn from."""
    is_free = rows[f"{unit}_is_free"] > 0
    kinds, numbers, counts = np.unique(rows[kind][is_free], return_inverse=True, return_counts=True)
    errors = np.bincount(numbers, (rows[f"is_{unit}"] != truth)[is_free], len(kinds))
    found = kinds[errors >= np.maximum(FEWEST_ERRORS, LEAST_ERROR_RATE * counts)]
    return KeyTable(np.union1d(known.keys(), found))


def _with_tables(stops: Stops, rows: Any, sentences: Booleans) -> Stops:
    """Add the words that mostly have a stop inside a sentence, and the tags before ordinals."""
    (places,) = np.nonzero(rows["exceptions"] & STOP_BIT)
    words, goes_on = rows[places - 2], ~sentences[places]
    is_cased = np.isin(words["shape"], list(b"aAB"))
    keys, counts = np.unique(words["key"][goes_on & is_cased], return_counts=True)
    everywhere = np.sort(rows["key"])
    totals = everywhere.searchsorted(keys, "right") - everywhere.searchsorted(keys)
    tags, is_ordinal = rows["ends_tag"][places - 3], np.isin(words["key"], ORDINALS)
    inside, last = (np.bincount(tags[is_ordinal & at], minlength=256) for at in (goes_on, ~goes_on))
    tables = {
        "abbreviations": keys[(counts > 1) & (2 * counts > totals)],
        "ordinal_tags": np.flatnonzero(inside > 1 + 3 * last).astype(np.uint32),
    }
    merged = {name: np.union1d(getattr(stops, name).keys(), new) for name, new in tables.items()}
    return Stops(stops.allowed, merged)


def _with_allowed(stops: Stops, rows: Any, tokens: Booleans, sentences: Booleans) -> Stops:
    """Allow each exception that the treebank has evidence for, unless it does harm there."""
    (places,) = np.nonzero((rows["exceptions"] & STOP_BIT > 0) & ~sentences)
    words, is_attached = rows[places - 2], ~tokens[places - 1]
    kinds = {"speech_tag": np.zeros(len(places), bool)}
    if tokens.sum() >= FEWEST_TOKENS:
        kinds["clipped"] = np.isin(words["shape"], list(b"aA")) | (words["shape"] > 0xFFFF)
    if stops.ordinal_tags.count:
        kinds["ordinal"] = np.isin(words["key"], ORDINALS)
    allowed = {}
    for name, is_kind in kinds.items():
        is_wrong = sentences[rows["exceptions"] & EXCEPTIONS[name] > 0]
        if is_wrong.sum() <= (~is_wrong).sum() + 1:
            allowed[name] = bool(2 * is_attached[is_kind].sum() > is_kind.sum())
    return Stops(allowed | stops.allowed, stops.saved().arrays)
