# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: choose each word's bundle of features.

1. The word and its tags score all the bundles of its tag, and the best become candidates.
2. The words and tags around it rescore those.
3. In passes over the sentence, each word leans towards the values that linked words likely have.

Saved weights depend on the exact keys that `describe` makes, so a change needs a new version.
The scratch arrays are safe from threads, since no Python runs between their writing and reading.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.tagger.hashing import Key, lasting_key, mix
from cython.cimports.tagger.morphology._bundles import (
    BUNDLE,
    DISTANCE,
    LINK_GAIN,
    MOST_CANDIDATES,
    MOST_PARTS,
    MOST_PLACES,
    Candidate,
    Token,
    Word,
)
from cython.cimports.tagger.morphology._spelling import FINE, TAG, Speller
from cython.cimports.tagger.morphology._weights import (
    MOST_FEATURES,
    Features,
    Weights,
    softmax,
)

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)

ATTRIBUTES = ("word", "tag", "fine", "suffix2", "distance", "bundle")
LIMITS = {
    "candidates": MOST_CANDIDATES,
    "places": MOST_PLACES,
    "parts": MOST_PARTS,
    "templates": MOST_FEATURES,
}
FAR = cython.declare(Int, 5)  # greater distances are all alike
SLIGHT = cython.declare(cython.float, 0.01)  # a neighbour's less likely bundles are ignored


class Chooser:
    """Scores states. A state's score is the sum of its own column and those of its values."""

    def __init__(self, weights: Weights, inventory: Any, stems: Any, context: Any) -> None:
        encoded = context.encoded(list(inventory.tags))
        self.speller = Speller(stems)
        self.weights, self.tags, self.bundles = weights, inventory.tags, inventory.bundles
        self.tag_bounds, self.bundle_numbers = inventory.tag_bounds, inventory.bundle_numbers
        self.value_bounds, self.values = inventory.value_bounds, inventory.values
        self.feature_numbers = inventory.feature_numbers
        self.value_count = len(inventory.feature_numbers)
        self.feature_count = inventory.feature_numbers.max() + 1
        self.tag_classes, self.places = encoded.tag_classes, encoded.places
        self.word_templates, self.bundle_templates = encoded.words, encoded.bundles
        self.link_templates, self.link_bounds = encoded.links, encoded.link_bounds
        self.reach, self.most, self.passes = context.reach, context.candidates, context.passes
        self.beam, self.lead, self.sure = context.beam, context.lead, context.sure
        scratch = np.zeros((3, inventory.width), np.float32)
        self.state_scores, self.value_scores, self.feature_scores = scratch

    def record(self, text: str, tag: str, fine: str, group: str) -> bytes:
        """The Word of a word with its tags, without the room for candidates that it leaves."""
        word = cython.declare(Word)
        features = cython.declare(Features)
        self.read_word(text, tag, fine, False, cython.address(word), cython.address(features))
        if group != tag:  # The word can have only the one bundle of this group.
            number: Int = self.tags[group]
            word.width, word.candidates[0].state = 1, self.tag_bounds[number]
            self.mark_features(cython.address(word))
        spare: Index = (MOST_CANDIDATES - word.width) * cython.sizeof(Candidate)
        start: cython.p_char = cython.cast(cython.p_char, cython.address(word))
        return PyBytes_FromStringAndSize(start, cython.sizeof(Word) - spare)

    def choose(self, records: list[Any], offsets: list[int], asides: Any) -> list[str]:
        """The bundle of each word, from its record. Context skips the asides."""
        chosen = records.copy()
        skipped: set[int] = set(asides)
        room: cython.p_void = PyMem_Malloc(_longest(offsets, len(records)) * cython.sizeof(Token))
        if not room:
            raise MemoryError
        tokens: cython.pointer[Token] = cython.cast(cython.pointer[Token], room)
        sentence: Index
        at: Index
        for sentence in range(len(offsets) - 1):
            count: Int = 0
            for at in range(offsets[sentence], offsets[sentence + 1]):
                record: cython.p_char = PyBytes_AS_STRING(records[at])
                word: cython.pointer[Word] = cython.cast(cython.pointer[Word], record)
                chosen[at] = self.bundles[word.candidates[0].state]
                if not (skipped and at in skipped):
                    tokens[count].word, tokens[count].position = word, at
                    count += 1
            self.settle(tokens, count)
            for at in range(count):
                if tokens[at].best:
                    state: Int = tokens[at].word.candidates[tokens[at].best].state
                    chosen[tokens[at].position] = self.bundles[state]
        PyMem_Free(room)
        return chosen

    def settle(self, tokens: cython.pointer[Token], count: Int) -> None:
        """Steps 2 and 3, for a sentence."""
        features = cython.declare(Features)
        at: Int
        step: Int
        number: Int
        for at in range(count):
            self.read_context(tokens, count, at, cython.address(features))
        for number in range(self.passes):
            for step in range(count):
                at = turn_of(number, step, count)
                if not tokens[at].is_settled:
                    self.agree(tokens, at, cython.address(features))
                    tokens[at].is_settled = tokens[at].chances[tokens[at].best] > self.sure

    def read_word(
        self,
        text: str,
        tag: str,
        fine: str,
        is_blind: cython.bint,
        word: cython.pointer[Word],
        features: cython.pointer[Features],
    ) -> int:
        """Step 1. Return the tag's number, and leave its states' scores in `state_scores`."""
        number: Int = self.tags.get(tag, len(self.tags))
        word.classes = self.tag_classes[number]
        word.attributes[TAG] = lasting_key(tag)
        word.attributes[FINE] = mix(word.attributes[TAG], lasting_key(fine))
        self.speller.describe(text, is_blind, word.attributes, features)
        self.weights.prepare(features)
        first: Int = self.value_count + self.tag_bounds[number]
        count: Int = self.tag_bounds[number + 1] - self.tag_bounds[number]
        self.weights.totals(features, 0, self.value_count, cython.address(self.value_scores[0]))
        self.weights.totals(features, first, count, cython.address(self.state_scores[0]))
        self.shortlist(number, word)
        return number

    def shortlist(self, tag: Int, word: cython.pointer[Word]) -> None:
        first: Int = self.tag_bounds[tag]
        best: cython.pointer[Candidate] = word.candidates
        word.width = 0
        state: Int
        for state in range(first, self.tag_bounds[tag + 1]):
            self.state_scores[state - first] += self.value_total(state)
            score: cython.float = self.state_scores[state - first]
            if word.width and score < best[0].score - self.beam:
                continue
            place: Int = word.width
            while place and best[place - 1].score < score:
                best[place] = best[place - 1]
                place -= 1
            best[place].state, best[place].score = state, score
            word.width = min(word.width + 1, self.most)
        while best[word.width - 1].score < best[0].score - self.beam:
            word.width -= 1
        if word.width > 1 and best[1].score < best[0].score - self.lead:
            word.width = 1
        self.mark_features(word)

    def mark_features(self, word: cython.pointer[Word]) -> None:
        """Note which links can matter. Features may share a bit, which only costs time."""
        word.given = word.contested = 0
        uses: cython.p_float = cython.address(self.value_scores[0])
        place: Int
        cell: Int
        for cell in range(self.value_count):
            uses[cell] = 0
        for place in range(word.width):
            state: Int = word.candidates[place].state
            for cell in range(self.value_bounds[state], self.value_bounds[state + 1]):
                uses[self.values[cell]] += 1
        for cell in range(self.value_count):
            if uses[cell]:
                bit: cython.uint = cython.cast(cython.uint, 1) << self.feature_numbers[cell] % 32
                word.given |= bit
                word.contested |= bit if uses[cell] < word.width else 0

    def read_context(
        self, tokens: cython.pointer[Token], count: Int, at: Int, features: cython.pointer[Features]
    ) -> None:
        """Step 2."""
        token: cython.pointer[Token] = tokens + at
        token.best, token.chances[0], token.is_settled = 0, 1, True
        if token.word.width == 1:
            return
        self.find_places(tokens, count, at)
        templates: cython.p_const_int = cython.address(self.word_templates[0, 0, 0])
        self.describe(tokens, at, templates, self.word_templates.shape[0], 1000, features)
        self.weights.prepare(features)
        self.weights.totals(features, 0, self.value_count, cython.address(self.value_scores[0]))
        place: Int
        for place in range(token.word.width):
            token.scores[place] = token.word.candidates[place].score
        self.rescore(token, features, token.scores)
        token.is_settled = token.chances[token.best] > self.sure

    def agree(
        self, tokens: cython.pointer[Token], at: Int, features: cython.pointer[Features]
    ) -> None:
        """Step 3. A link has a weight for each feature, which is the worth of agreeing in it."""
        templates: cython.p_const_int = cython.address(self.bundle_templates[0, 0, 0])
        self.describe(tokens, at, templates, self.bundle_templates.shape[0], 2000, features)
        self.weights.prepare(features)
        self.weights.totals(features, 0, self.value_count, cython.address(self.value_scores[0]))
        link = cython.declare(Features)
        worth: cython.p_float = cython.address(self.feature_scores[0])
        number: Int
        place: Int
        cell: Int
        for number in range(self.link_bounds.shape[0] - 1):
            other: cython.pointer[Token] = self.link(tokens, at, number, cython.address(link))
            if not other:
                continue
            self.weights.totals(cython.address(link), 0, self.feature_count, worth)
            for place in range(other.word.width):
                chance: cython.float = LINK_GAIN * other.chances[place]
                if other.chances[place] > SLIGHT:
                    state: Int = other.word.candidates[place].state
                    for cell in range(self.value_bounds[state], self.value_bounds[state + 1]):
                        value: Int = self.values[cell]
                        self.value_scores[value] += chance * worth[self.feature_numbers[value]]
        scores = cython.declare(cython.float[MOST_CANDIDATES])
        for place in range(tokens[at].word.width):
            scores[place] = tokens[at].scores[place]
        self.rescore(tokens + at, features, scores)

    def link(
        self,
        tokens: cython.pointer[Token],
        at: Int,
        number: Int,
        features: cython.pointer[Features],
    ) -> cython.pointer[Token]:
        """Describe one of a word's links, and return the word at its other end, if that matters."""
        first: Int = self.link_bounds[number]
        templates: cython.p_const_int = cython.address(self.link_templates[first, 0, 0])
        other: Int = tokens[at].places[templates[0]]
        if other < 0 or not tokens[other].word.given & tokens[at].word.contested:
            return cython.NULL
        count: Int = self.link_bounds[number + 1] - first
        self.describe(tokens, at, templates, count, 3000 + first, features)
        self.weights.locate(features)
        return tokens + other

    def find_places(self, tokens: cython.pointer[Token], count: Int, at: Int) -> None:
        first: Int = max(at - self.reach, 0)
        last: Int = min(at + self.reach, count - 1)
        place: Index
        for place in range(self.places.shape[0]):
            left: Int = abs(self.places[place, 0])
            step: Int = 1 if self.places[place, 0] > 0 else -1
            end: Int = last if step > 0 else first
            other: Int = at
            while left and other != end:
                other += step
                left -= tokens[other].word.classes & self.places[place, 1] != 0
            tokens[at].places[place] = -1 if left else other

    def describe(
        self,
        tokens: cython.pointer[Token],
        at: Int,
        templates: cython.p_const_int,
        count: Int,
        seed: Key,
        features: cython.pointer[Features],
    ) -> None:
        """Make a feature of each of `count` templates."""
        features.count = count
        number: Index
        index: Index
        for number in range(count):
            key: Key = seed + number
            for index in range(MOST_PARTS):
                part: cython.p_const_int = templates + 2 * (number * MOST_PARTS + index)
                if part[0] < 0:
                    break
                other: Int = tokens[at].places[part[0]]
                if other < 0:
                    key -= 1
                elif part[1] == DISTANCE:
                    key += min(abs(other - at), FAR)
                elif part[1] == BUNDLE:
                    token: cython.pointer[Token] = tokens + other
                    key += self.bundle_numbers[token.word.candidates[token.best].state] << 12
                else:
                    key += tokens[other].word.attributes[part[1]]
                key *= cython.cast(Key, 0xD6E8FEB86659FD93)  # cheaper than a call to `mix`
            features.keys[number] = key

    def rescore(
        self,
        token: cython.pointer[Token],
        features: cython.pointer[Features],
        scores: cython.p_float,
    ) -> None:
        """Add `value_scores` and the features' weights for whole states, and choose again."""
        place: Int
        for place in range(token.word.width):
            state: Int = token.word.candidates[place].state
            scores[place] += self.value_total(state)
            scores[place] += self.weights.total(features, self.value_count + state)
        token.best = softmax(scores, token.word.width, token.chances)

    def value_total(self, state: Int) -> float:
        total: cython.float = 0
        cell: Index
        for cell in range(self.value_bounds[state], self.value_bounds[state + 1]):
            total += self.value_scores[self.values[cell]]
        return total


def turn_of(number: Int, step: Int, count: Int) -> int:
    """The word at some step of a pass."""
    return step if number % 2 else count - 1 - step


@cython.cfunc
def _longest(offsets: list[int], words: Index) -> Index:
    """The length of the longest sentence."""
    if offsets != sorted(offsets) or offsets[:1] != [0] or offsets[len(offsets) - 1] != words:
        raise ValueError(f"the sentences' offsets do not rise from 0 to {words}")
    longest: Index = 0
    sentence: Index
    for sentence in range(len(offsets) - 1):
        longest = max(longest, offsets[sentence + 1] - offsets[sentence])
    return longest
