"""Stops that seldom end a sentence, and that are too rare for a judge to learn from one treebank.

    a clipped word   av. Foch        listed, or short and unknown before a small letter
    an ordinal       zum 120. Mal    where the treebank has ordinals with a stop
    a speech tag     “快走！”他喊道。    short, unspaced, after a sentence that is all quotation

Each is dropped if the treebank speaks against it. They correct the rules before the judges do.
No sentence ends after the few titles that most languages have borrowed.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import Positions
from tagger.storage.part import Part, require
from tagger.text.conventions import read_lists
from tagger.text.flags import BEGINS
from tagger.text.learned.atoms import APART
from tagger.text.learned.judge import Flags
from tagger.text.learned.lexicon import CAPITAL, ONLY_FIRST, SMALL
from tagger.text.learned.text import Numbers, Text, Truth

# Chosen on dev splits and on our own examples.
LONGEST_CLIPPED = 4
TOLERANCE = 0.002  # of a treebank's sentences, which a hunch may lose: most have few abbreviations
FEWEST_TOKENS = 5000  # in a smaller treebank, a word's being unknown says little
LONGEST_SPEECH_TAG = 12  # letters

HUNCHES = ("clipped", "ordinal", "speech_tag")
(_STOP,) = Numbers.of_keys(".").numbers
_ORDINALS = Numbers.of_keys("0", "00", "000", "0.0", "0.00", "00.0", "00.00")
_TITLES = Numbers.of_keys("Dr", "Mr", "Mrs", "Prof")
_CLOSING_QUOTES = Numbers.of_keys(*'"」』')
_VOWELS = Numbers.of_keys(*"aeiouyıæøаеиоуыэюяіαεηιουω")
_LETTERS, _CASED, _CAPITALS, _NOT_CAPITALS, _OPENING = map(
    Numbers.of_shapes, ["aA", "aAB", "AB", "a0", '"（']
)


class Hunches(NamedTuple):
    """Which hunches a treebank allows, and what they need to know of it."""

    allowed: dict[str, bool]
    """For each, whether the stop then belongs to the word before it."""
    listed: Numbers
    """The keys of the abbreviations of many languages."""
    abbreviations: Numbers
    """The keys of the words that mostly have a stop after them, in the middle of a sentence."""
    ordinal_tags: Numbers
    """Those of words that come before an ordinal, and seldom before a sentence's last number."""

    def apply(self, text: Text) -> None:
        """Let the sentence go on wherever a hunch says so."""
        stops = _after_stops(text)
        for name, places in self._find(text, stops).items():
            if name in self.allowed and len(places):
                text.continue_at(places, self.allowed[name])
        if len(titled := _after_titles(text, stops)):
            text.continue_at(titled[text.sentences[titled]], self.allowed.get("clipped", True))
            text.free_sentences[titled] = False

    def _find(self, text: Text, stops: Positions) -> dict[str, Positions]:
        """For each hunch, the atoms at which it says that no sentence begins."""
        places = stops[text.free_sentences[stops] & text.tokens[stops - 1]]
        if not len(places):
            return {"clipped": places, "ordinal": places, "speech_tag": _speech_tags(text)}
        earlier, word, following = (text.rows_at(places - back) for back in (3, 2, 0))
        is_capital = _CAPITALS.has(following["shape"])
        casing = following["begins_casing"]
        is_opener = is_capital & ((casing == ONLY_FIRST) | (casing == SMALL))
        is_first = text.sentences[places - 2]  # so that `earlier` says nothing

        is_new, is_small = word["ends"] == 0, _NOT_CAPITALS.has(following["shape"])
        is_short = _LETTERS.has(word["shape"]) & (word["size"] <= LONGEST_CLIPPED) & is_small
        is_short &= ~_VOWELS.has(word["final"])
        is_syllable = (word["size"] == 1) & (np.diff(text.spans[places - 2])[:, 0] > 1)
        is_syllable &= word["shape"] > 0xFFFF  # an initial in a script such as Tamil
        is_initial = (word["size"] == 2) & (word["shape"] == ord("A"))  # Dz., St.
        is_initial &= (is_new | (word["begins_casing"] == CAPITAL)) & ~_VOWELS.has(word["final"])
        is_listed = self.listed.has(word["key"]) & (word["ends_count"] <= 1)
        is_listed |= self.abbreviations.has(word["key"])
        is_clipped = (is_listed | is_initial) & (is_capital | is_small) | is_new & (
            is_short | is_syllable
        )
        is_clipped &= text.tokens[places - 2]
        is_announced = ~is_first & self.ordinal_tags.has(earlier["ends_tag"])
        is_ordinal = _ORDINALS.has(word["key"]) & (is_announced | ~is_opener)
        return {
            "clipped": places[is_clipped & ~is_opener],
            "ordinal": places[is_ordinal],
            "speech_tag": _speech_tags(text),
        }

    @classmethod
    def learn(cls, texts: Sequence[Text], truths: Sequence[Truth]) -> Self:
        """The texts have been looked up, each in the lexicon of the others."""
        stops = _Stops(*map(np.concatenate, zip(*map(_Stops.of, texts, truths), strict=True)))
        ordinals = _ORDINALS.has(stops.words["key"])
        inside, last = (
            np.bincount(stops.earlier_tags[ordinals & kind], minlength=256)
            for kind in (stops.inside, ~stops.inside)
        )
        hunches = cls(
            {},
            _listed(),
            _abbreviations(texts, stops),
            Numbers(np.flatnonzero(inside > 1 + 3 * last)),
        )

        def is_attached(kind: Flags) -> bool:
            return bool(2 * stops.attached[kind & stops.inside].sum() > (kind & stops.inside).sum())

        allowed = {"speech_tag": False}
        if sum(truth.tokens.sum() for truth in truths) >= FEWEST_TOKENS:
            allowed["clipped"] = is_attached(_LETTERS.has(stops.words["shape"]))
        if len(hunches.ordinal_tags):
            allowed["ordinal"] = is_attached(ordinals)
        sentences = sum(truth.sentences.sum() for truth in truths)
        found = [hunches._find(text, _after_stops(text)) for text in texts]
        for name in list(allowed):
            breaks = [
                truth.sentences[places[name]] for truth, places in zip(truths, found, strict=True)
            ]
            wrong = np.concatenate(breaks)
            if wrong.sum() > (~wrong).sum() + max(1, TOLERANCE * sentences):
                del allowed[name]
        return hunches._replace(allowed=allowed)

    def saved(self) -> Part:
        arrays = {name: getattr(self, name).numbers for name in self._fields[1:]}
        return Part({"hunches": dict(self.allowed)}, arrays)

    @classmethod
    def load(cls, part: Part) -> Self:
        allowed = part.fields["hunches"]
        is_sound = all(name in HUNCHES and type(value) is bool for name, value in allowed.items())
        require(is_sound, "the tokenizer's hunches are damaged")
        listed = Numbers.load(part, "listed") if "listed" in part.arrays else _listed()
        return cls(allowed, listed, *(Numbers.load(part, name) for name in cls._fields[2:]))


class _Stops(NamedTuple):
    """The full stops of a treebank that touch a word and have a space after them."""

    words: NDArray[np.void]
    earlier_tags: NDArray[np.uint32]
    inside: Flags
    """Whether the sentence goes on."""
    attached: Flags

    @classmethod
    def of(cls, text: Text, truth: Truth) -> Self:
        places = _after_stops(text)
        earlier_tags = text.rows["ends_tag"][places - 3]
        return cls(
            text.rows[places - 2], earlier_tags, ~truth.sentences[places], ~truth.tokens[places - 1]
        )


def _after_stops(text: Text) -> Positions:
    """The atoms that follow a word, its full stop and a space, all in one paragraph."""
    stops = 1 + np.flatnonzero(text.rows["key"][1:-1] == _STOP)
    is_spaced = (text.rows["space"][stops] == 0) & (text.rows["space"][stops + 1] == 1)
    is_inside = (text.flags[stops] & (BEGINS | APART) == 0) & (text.flags[stops + 1] & BEGINS == 0)
    places: Positions = 1 + stops[is_spaced & is_inside]
    return places


def _after_titles(text: Text, stops: Positions) -> Positions:
    words = text.rows_at(stops - 2)
    return stops.compress(_TITLES.has(words["key"]) & (words["shape"] == ord("A")))


def _listed() -> Numbers:
    return Numbers.of_keys(*read_lists("closed_classes")["abbreviations"].split())


def _abbreviations(texts: Sequence[Text], stops: _Stops) -> Numbers:
    """The rules know only those whose stop the treebank leaves on them."""
    words = stops.words[stops.inside & _CASED.has(stops.words["shape"])]
    keys, counts = np.unique(words["key"], return_counts=True)
    everywhere = np.sort(np.concatenate([text.rows["key"] for text in texts]))
    totals = np.searchsorted(everywhere, keys, "right") - np.searchsorted(everywhere, keys)
    return Numbers(keys[(counts > 1) & (2 * counts > totals)])


def _speech_tags(text: Text) -> Positions:
    """After a sentence that is all quotation: a few letters, and then anything but a quote."""
    places = np.flatnonzero(text.sentences & text.free_sentences)
    places = places[text.rows["unspaced"][places] == 1]
    if not len(places):
        return np.zeros(0, np.int64)
    places = places[_CLOSING_QUOTES.has(text.rows["key"][places - 1])]
    places = places[_OPENING.has(text.rows["opener"][places])]
    found = []
    for place in places.tolist():
        after = text.rows[place : place + LONGEST_SPEECH_TAG + 1]
        others = after[(after["unspaced"] == 0) | (after["flags"] & BEGINS > 0)]
        is_over = not len(others) or others[0]["flags"] & BEGINS
        if not is_over and others[0]["shape"] not in _OPENING.numbers:
            found.append(place)
    return np.array(found, np.int64)
