"""The words that a model was trained on, and the ambiguity class of each.

Words share a class if they usually have the same tags, as `walks` and `plays` do. Features of
classes let a model learn from all such words together.

A *key* is the hash of a word's spelling, and a *mark* is a word with no letter and no digit. In
`WordCounts`, a *cell* is one pair of a word and a state that it was seen with.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.hashing import lasting_keys
from tagger.labels import Labels
from tagger.lazy import cached_property
from tagger.storage.part import Part, are_states, joined, packed, require
from tagger.words import features as word_features
from tagger.words.dictionary import Dictionary
from tagger.words.dictionary_features import dictionary_features
from tagger.words.lemma_classes import LemmaClasses
from tagger.words.quotes import CLOSING, DIRECTIONS, OPENING
from tagger.words.spelling import normalize, respell

Keys = NDArray[np.uint64]
Indices = NDArray[np.int32]
Integers = NDArray[np.int64]
AttributeRows = NDArray[np.uint16]
"""(words, 4), as attributes.py describes."""

NO_ATTRIBUTES: AttributeRows = np.empty((0, 4), np.uint16)
NO_DICTIONARY = Dictionary()
MOST_SPELLING_BYTES = 1 << 22  # a larger vocabulary is saved as keys alone
# A small treebank lacks many marks. Those it lacks are tagged as a commoner one of their kind.
MARKS = {"(": "[{", ")": "]}", "$": "€£¥₹₩₽₺₪¢", OPENING: "«‹", CLOSING: "»›"}
STAND_INS = {mark: usual for usual in MARKS for mark in MARKS[usual]}


class WordCounts(NamedTuple):
    """How often each word had each state, in an order that does not depend on the corpus's."""

    words: list[str]
    keys: Keys
    """(words,): in ascending order."""
    bounds: Integers
    """(words + 1,): word i has the cells from `bounds[i]` up to `bounds[i + 1]`."""
    states: Indices
    """(cells,): in ascending order within each word."""
    counts: Integers
    """(cells,)"""

    @classmethod
    def of(cls, words: Sequence[str], states: ArrayLike, counts: ArrayLike) -> Self:
        """Gather the counts of pairs of a word and a state. Pairs may repeat."""
        words = list(map(normalize, words))
        return cls._gathered(words, lasting_keys(words), np.asarray(states, np.int64), counts)

    def plus(self, other: Self) -> Self:
        """The sum of two sets of counts."""
        words = [each.words[at] for each in (other, self) for at in each.owners().tolist()]
        keys = np.append(other.keys[other.owners()], self.keys[self.owners()])
        states, counts = np.append(other.states, self.states), np.append(other.counts, self.counts)
        return self._gathered(words, keys, states, counts)

    @classmethod
    def _gathered(cls, words: list[str], keys: Keys, states: Any, counts: ArrayLike) -> Self:
        keys, first, places = np.unique(keys, return_index=True, return_inverse=True)
        size = states.max(initial=0) + 1
        cells, inverse = np.unique(places * size + states, return_inverse=True)
        totals = np.bincount(inverse, np.asarray(counts), len(cells)).astype(np.int64)
        bounds = np.searchsorted(cells // size, np.arange(len(keys) + 1)).astype(np.int64)
        words = [words[place] for place in first.tolist()]
        return cls(words, keys, bounds, (cells % size).astype(np.int32), totals)

    def owners(self) -> Integers:
        """(cells,): the word of each cell."""
        return np.repeat(np.arange(len(self.keys)), np.diff(self.bounds))

    def spread(self, part: Self) -> Integers:
        """(cells,): the counts of `part`, a part of this corpus, lined up with `self.counts`."""
        size = self.states.max() + 1
        owners = np.searchsorted(self.keys, part.keys)[part.owners()]
        cells = np.searchsorted(self.owners() * size + self.states, owners * size + part.states)
        return np.bincount(cells, part.counts, len(self.states)).astype(np.int64)

    def totals(self) -> Integers:
        """(words,): how often each word occurs."""
        return np.add.reduceat(self.counts, self.bounds[:-1])

    def usual_states(self) -> Indices:
        """(words,): each word's commonest state."""
        return self.states[np.lexsort((-self.counts, self.owners()))[self.bounds[:-1]]]

    def mark_states(self) -> tuple[int, ...]:
        """The states that are mostly given to marks."""
        is_mark = np.fromiter(map(word_features.is_mark, self.words), bool)[self.owners()]
        of_marks = np.bincount(self.states, self.counts * is_mark)
        return tuple(np.flatnonzero(2 * of_marks > np.bincount(self.states, self.counts)).tolist())

    def classes(self, labels: Labels, shares: tuple[float, ...], frequent: int) -> Indices:
        """Class each word by its commonest tag, and the next ones if they reach these `shares`.

        A class has the bit FREQUENT if its word occurs at least `frequent` times.
        """
        _, tags = np.unique(labels.column(None), return_inverse=True)
        size = int(tags.max()) + 1
        cells, inverse = np.unique(self.owners() * size + tags[self.states], return_inverse=True)
        counts, totals = np.bincount(inverse, self.counts), self.totals()
        ranked = np.lexsort((-counts, cells // size))
        bounds = np.searchsorted(cells // size, np.arange(len(totals) + 1))
        codes = np.zeros(len(totals), np.int64)
        for rank, share in enumerate((0.0, *shares)):
            cell = ranked[np.minimum(bounds[:-1] + rank, len(ranked) - 1)]
            counted = (bounds[:-1] + rank < bounds[1:]) & (counts[cell] >= share * totals)
            codes = codes * (size + 1) + counted * (cells[cell] % size + 1)
        verb_counts = self.counts * np.array(labels.verbs)[self.states]
        is_verb = 2 * np.add.reduceat(verb_counts, self.bounds[:-1]) > totals
        flags = word_features.VERB * is_verb + word_features.FREQUENT * (totals >= frequent)
        numbers = np.unique(codes, return_inverse=True)[1] + 1
        return np.asarray(numbers << 2 | flags, dtype=np.int32)


class FeatureSettings(NamedTuple):
    """How words become features. The limits were chosen on dev splits."""

    stand_ins: Mapping[str, str] = STAND_INS
    """What an unknown mark is looked up as, if that one is known."""
    features: int = word_features.FIRST_ATTRIBUTE
    """How many of `features.NAMES` are in use."""
    longest_ending: int = 6
    """A word's stem is a known word that it begins with, and that is at most this much shorter."""
    shortest_stem: int = 3
    longest_length: int = 12
    """Longer words all have the same length feature."""
    spellings: Mapping[str, str] = {}
    """What a mark is looked up as, in place of its normalized spelling."""
    mark_states: Sequence[int] = ()
    """An unknown mark gets one of these states, since rare words teach little about marks."""


class Vocabulary:
    """The known words, and the extraction of features that relies on them."""

    def __init__(
        self,
        keys: Keys,
        classes: Indices,
        attributes: AttributeRows,
        settings: FeatureSettings,
        spellings: NDArray[Any],
        dictionary: Dictionary = NO_DICTIONARY,
        lemma_classes: LemmaClasses | None = None,
    ) -> None:
        """The features draw on the `dictionary` only if there are `lemma_classes`."""
        self.keys, self.classes, self.attributes = keys, classes, attributes
        self.settings, self._spellings = settings, spellings
        self.lemma_classes = lemma_classes
        self.extractor = word_features.FeatureExtractor(
            keys, classes, attributes, settings, dictionary, lemma_classes
        )

    @classmethod
    def of(
        cls,
        keys: Keys,
        classes: Indices,
        words: Sequence[str],
        settings: FeatureSettings | None = None,
        attributes: AttributeRows = NO_ATTRIBUTES,
    ) -> Self:
        """`words` has the spelling of each key, or is empty if some spellings were not saved."""
        return cls(
            keys, classes, attributes, settings or FeatureSettings(), _packed_if_small(words)
        )

    def with_dictionary(self, dictionary: Dictionary, words: WordCounts, labels: Labels) -> Self:
        """This vocabulary with the features of a dictionary. `words` are its words' counts."""
        if not dictionary:
            return self
        _, lemma_keys = dictionary_features(dictionary, words.words)
        lemma_classes = LemmaClasses.of(lemma_keys, labels.tag_numbers[words.usual_states(), -1])
        own = self.keys, self.classes, self.attributes, self.settings, self._spellings
        return type(self)(*own, dictionary, lemma_classes)

    def extended(self, more: WordCounts, dictionary: Dictionary) -> Self:
        """This vocabulary and some more words. New words get no class, as if still unknown."""
        keys, first = np.unique(np.concatenate([self.keys, more.keys]), return_index=True)
        classes = np.append(self.classes, np.zeros(len(more.keys), np.int32))[first]
        words = np.array(self.words + more.words, object)[first].tolist() if self.words else []
        attributes, lemmas = self.attributes, self.lemma_classes
        if len(attributes):
            attributes = np.pad(attributes, ((0, len(more.keys)), (0, 0)))[first]
        if lemmas:
            added = lemmas.of_new_words(dictionary_features(dictionary, more.words)[1])
            lemmas = lemmas._replace(of_words=np.append(lemmas.of_words, added)[first])
        spellings = _packed_if_small(words)
        return type(self)(keys, classes, attributes, self.settings, spellings, dictionary, lemmas)

    @cached_property
    def words(self) -> list[str]:
        """The word of each key. It is empty if the model was saved without them."""
        return self.saved().strings("word_spellings")

    def knows(self, word: str) -> bool:
        """Whether the word was in the training data."""
        has = self.extractor.has
        if has(self.settings.spellings.get(word) or normalize(word)):
            return True
        spelling = respell(word, has)
        if word.startswith("&") and spelling in ('"', "'"):  # quotes.py will respell this entity.
            return False
        marks = DIRECTIONS.get('"' if spelling == "'" else spelling, ())
        return any(map(has, (spelling, *marks)))

    def saved(self) -> Part:
        """What to add to a scorer's part."""
        arrays: dict[str, NDArray[Any]] = {
            "word_keys": self.keys,
            "word_classes": self.classes,
            "word_traits": self.attributes,
            "word_spellings": self._spellings,
        }
        own = Part({"words": self.settings._asdict()}, arrays)
        return joined(own, self.lemma_classes.saved()) if self.lemma_classes else own

    @classmethod
    def load(cls, part: Part, size: int, dictionary: Dictionary) -> Self:
        settings = FeatureSettings(**part.fields["words"])
        require(0 < settings.features <= len(word_features.NAMES), "unknown features")
        require(0 <= settings.longest_ending <= 6 and settings.shortest_stem >= 0, "bad stems")
        others = *settings.stand_ins.values(), *settings.spellings.values()
        require(all(type(word) is str for word in others), "bad stand-ins")
        require(are_states(list(settings.mark_states), size), "bad mark states")
        keys = part.array("word_keys", np.uint64, None)
        require(len(keys) and (keys[1:] > keys[:-1]).all(), "word_keys is out of order")
        spellings = part.array("word_spellings", np.uint8, None)
        ends = len(spellings) - np.count_nonzero(spellings)
        require(ends in (0, len(keys)), "word_spellings has the wrong length")
        classes = part.array("word_classes", np.int32, len(keys), below=2**31)
        attributes = NO_ATTRIBUTES
        if settings.features > word_features.FIRST_ATTRIBUTE:
            attributes = part.array("word_traits", np.uint16, len(keys), NO_ATTRIBUTES.shape[1])
        lemma_classes = None
        if "lemma_class_keys" in part.arrays:
            require(dictionary, "its dictionary is missing")
            lemma_classes = LemmaClasses.load(part, len(keys))
        return cls(keys, classes, attributes, settings, spellings, dictionary, lemma_classes)


def _packed_if_small(words: Sequence[str]) -> NDArray[np.uint8]:
    spellings = packed(words)
    return spellings if len(spellings) <= MOST_SPELLING_BYTES else spellings[:0]
