# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: choose each word's FEATS, in three steps.

A *bundle* is a word's whole FEATS, a *value* is one part of it, such as `Case=Nom`, and a *state*
is a tag with one of its bundles. A *place* is a position relative to a word, such as the next noun.
A *link* leads to the word at a place, with which this word may agree. context.py lists them.

1. The word and its tags score all the bundles of its tag, and the best become its candidates.
2. The words and tags around it rescore those candidates.
3. In passes over the sentence, each word favours the values that its linked words probably have.

A state's score is the sum of its own column of weights and the columns of its values. Threads may
share the scratch arrays, because no Python code runs between their writing and their reading.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.tagger.columns import Column, new_column
from cython.cimports.tagger.hashing import Key, lasting_key, mix
from cython.cimports.tagger.learn.templates import MOST_INPUTS, Templates
from cython.cimports.tagger.learn.weights import Features, HashedWeights, softmax
from cython.cimports.tagger.morphology.cache import RecordCache
from cython.cimports.tagger.morphology.feats.scoring import (
    BUNDLE,
    DISTANCE,
    LINK_GAIN,
    MOST_CANDIDATES,
    MOST_PLACES,
    ScoredState,
    TaggedType,
    TaggedWord,
)
from cython.cimports.tagger.morphology.feats.spelling import FINE, TAG, SpellingFeatures

from tagger.columns import Choices
from tagger.storage.part import require

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
Words = cython.typedef(cython.pointer[TaggedWord])
TypePtr = cython.typedef(cython.pointer[TaggedType])
Example = cython.typedef(cython.pointer[Features])

ATTRIBUTES = ("word", "tag", "fine", "suffix2", "distance", "bundle")
FARTHEST = cython.declare(Int, 5)  # All greater distances count as this one.
UNLIKELY = cython.declare(cython.float, 0.01)  # A linked word's less likely bundles are ignored.


class PlacedTemplates:
    """Some templates, with the attribute and the number of the place of each of their inputs."""

    def __init__(self, texts: Sequence[str], seed: int, places: dict[str, int]) -> None:
        """New places are added to `places`. Saved weights depend on the `seed`."""

        def coefficients(number: int, parts: int) -> list[int]:
            powers = [pow(0xD6E8FEB86659FD93, power, 2**64) for power in range(parts, 0, -1)]
            return [(seed + number) * powers[0], *powers]

        self.templates = Templates(texts, ATTRIBUTES, coefficients)
        for attribute, place in self.templates.inputs:
            self.attributes[self.count] = attribute
            self.places[self.count] = places.setdefault(place, len(places))
            self.count += 1


class BundleScorer:
    """Runs the three steps. It checks the `context`, which may come from a file."""

    def __init__(
        self, weights: HashedWeights, inventory: Any, spelling: SpellingFeatures, context: Any
    ) -> None:
        self.weights, self.spelling, self.cache = weights, spelling, RecordCache()
        self.tags, self.bundles = inventory.tags, Choices(inventory.bundles)
        self.tag_bounds, self.tag_states = inventory.tag_bounds, inventory.tag_states
        self.value_bounds, self.state_values = inventory.value_bounds, inventory.state_values
        self.first_values, self.first_width = inventory.first_values, inventory.first_width
        self.added_values, self.bundle_numbers = inventory.added_values, inventory.bundle_numbers
        self.feature_numbers = inventory.feature_numbers
        self.feature_count = inventory.feature_numbers.max() + 1
        scratch = np.zeros((4, inventory.width), np.float32)
        self.value_scores, self.state_scores, self.link_scores, self.uses = scratch

        require(context.candidates in range(1, MOST_CANDIDATES), "too many candidates")
        require(context.reach in range(100) and context.passes in range(10), "too much context")
        require(0 <= context.lead <= context.beam < 1000 and 0 < context.sure <= 1, "bad pruning")
        self.most_candidates, self.reach = context.candidates, context.reach
        self.beam, self.lead, self.sure = context.beam, context.lead, context.sure
        self.passes = context.passes

        places = {"0": 0}
        self.word_templates = PlacedTemplates(context.words, 1000, places)
        self.bundle_templates = PlacedTemplates(context.bundles, 2000, places)
        linking = [text for link in context.links for text in link]
        self.link_templates = PlacedTemplates(linking, 3000, places)
        self.link_bounds = np.cumsum([0, *map(len, context.links)], dtype=np.int32)
        require(all(context.links), "a link has no template")
        require(len(places) <= MOST_PLACES and len(context.classes) < 31, "too many places")

        # Every tag is in the class without a name, so that the place `-2` counts all words.
        classes = {"": list(self.tags), **context.classes}
        bits = {name: 1 << number for number, name in enumerate(classes)}
        masks = [sum([bits[name] for name in classes if tag in classes[name]]) for tag in self.tags]
        self.tag_classes = np.array(masks, np.int32)
        split = [re.split(r"(?=[-+0])", place, maxsplit=1) for place in places]
        self.places = np.array([(int(steps), bits[name]) for name, steps in split], np.int32)

    def record(self, text: str, tag: str, fine: str, only_state: Int) -> bytes:
        """Return the used bytes of a `TaggedType`. `only_state` fixes the state, unless -1."""
        word = cython.declare(TaggedType)
        features = cython.declare(Features)
        self.score_word(text, tag, fine, False, cython.address(word), cython.address(features))
        if only_state >= 0:
            word.width, word.candidates[0].state = 1, only_state
            self.mark_features(cython.address(word))
        unused: Index = (MOST_CANDIDATES - word.width) * cython.sizeof(ScoredState)
        start: cython.p_char = cython.cast(cython.p_char, cython.address(word))
        return PyBytes_FromStringAndSize(start, cython.sizeof(TaggedType) - unused)

    def predict(
        self,
        columns: list[Any],
        offsets: cython.const[cython.longlong][::1],
        asides: Sequence[int],
        make_record: Callable[..., bytes],
    ) -> Any:
        """Return each word's bundle. Context skips the `asides`, which are only markup."""
        records: list[Any]
        places: Column
        records, places = self.cache.look_up(columns, make_record)
        states: Column = new_column(places.table, places.length)
        skipped: set[int] = set(asides)
        size: Index = _longest_sentence(offsets, places.length) * cython.sizeof(TaggedWord)
        memory = PyBytes_FromStringAndSize(cython.NULL, size)
        words: Words = cython.cast(Words, PyBytes_AS_STRING(memory))
        sentence: Index
        at: Index
        for sentence in range(offsets.shape[0] - 1):
            count: Int = 0
            for at in range(offsets[sentence], offsets[sentence + 1]):
                word: TypePtr = cython.cast(TypePtr, PyBytes_AS_STRING(records[places.items[at]]))
                states.items[at] = word.candidates[0].state
                if not (skipped and at in skipped):
                    words[count].word, words[count].position = word, at
                    count += 1
            self.decode(words, count)
            for at in range(count):
                states.items[words[at].position] = words[at].word.candidates[words[at].best].state
        return self.bundles.column(states.codes, places.table)

    def decode(self, words: Words, count: Int) -> None:
        """Run steps 2 and 3 on a sentence."""
        features = cython.declare(Features)
        at: Int
        step: Int
        number: Int
        for at in range(count):
            self.score_context(words, count, at, cython.address(features))
        for number in range(self.passes):
            for step in range(count):
                at = position_in_pass(number, step, count)
                if not words[at].is_settled:
                    self.score_agreement(words, at, cython.address(features))
                    words[at].is_settled = words[at].probabilities[words[at].best] > self.sure

    def score_word(
        self,
        text: str,
        tag: str,
        fine: str,
        is_masked: cython.bint,
        word: TypePtr,
        features: Example,
    ) -> int:
        """Run step 1. Return the tag's number, and leave its states' scores in `state_scores`."""
        number: Int = self.tags[tag if tag in self.tags else ""]
        word.classes = self.tag_classes[number]
        word.attributes[TAG] = lasting_key(tag)
        word.attributes[FINE] = mix(word.attributes[TAG], lasting_key(fine))
        self.spelling.extract(text, is_masked, word.attributes, features)
        self.weights.prepare(features)
        self.score_values(features)
        states: cython.p_const_int = cython.address(self.tag_states[self.tag_bounds[number]])
        count: Int = self.tag_bounds[number + 1] - self.tag_bounds[number]
        while count and states[count - 1] >= self.first_width:  # Added states are not adjacent.
            count -= 1
            self.state_scores[count] = self.weights.score(features, states[count])
        self.weights.scores(features, states[0], count, cython.address(self.state_scores[0]))
        self.prune(number, word)
        return number

    def prune(self, tag: Int, word: TypePtr) -> None:
        """Keep the best states of the tag as the word's candidates, by insertion sort."""
        first: Int = self.tag_bounds[tag]
        best: cython.pointer[ScoredState] = word.candidates
        word.width = 0
        number: Int
        for number in range(self.tag_bounds[tag + 1] - first):
            self.state_scores[number] += self.sum_values(self.tag_states[first + number])
            score: cython.float = self.state_scores[number]
            if word.width and score < best[0].score - self.beam:
                continue
            rank: Int = word.width
            while rank and best[rank - 1].score < score:
                best[rank] = best[rank - 1]
                rank -= 1
            best[rank].state, best[rank].score = self.tag_states[first + number], score
            word.width = min(word.width + 1, self.most_candidates)
        while best[word.width - 1].score < best[0].score - self.beam:
            word.width -= 1
        if word.width > 1 and best[1].score < best[0].score - self.lead:
            word.width = 1
        self.mark_features(word)

    def mark_features(self, word: TypePtr) -> None:
        """Set the bits of `present` and `disputed`. Features may share one, at a cost in time."""
        word.present = word.disputed = 0
        rank: Int
        cell: Int
        for rank in range(word.width):
            state: Int = word.candidates[rank].state
            for cell in range(self.value_bounds[state], self.value_bounds[state + 1]):
                self.uses[self.state_values[cell]] += 1
        for rank in range(word.width):
            state = word.candidates[rank].state
            for cell in range(self.value_bounds[state], self.value_bounds[state + 1]):
                value: Int = self.state_values[cell]
                bit: cython.uint = cython.cast(cython.uint, 1) << self.feature_numbers[value] % 32
                word.present |= bit
                word.disputed |= bit if 0 < self.uses[value] < word.width else 0
                self.uses[value] = 0

    def score_context(self, words: Words, count: Int, at: Int, features: Example) -> None:
        """Run step 2 for one word."""
        word: Words = words + at
        word.best, word.probabilities[0], word.is_settled = 0, 1, True
        if word.word.width == 1:
            return
        self.find_places(words, count, at)
        self.extract(self.word_templates, words, at, features)
        rank: Int
        for rank in range(word.word.width):
            word.scores[rank] = word.word.candidates[rank].score
        self.rescore(word, features, word.scores)
        word.is_settled = word.probabilities[word.best] > self.sure

    def score_agreement(self, words: Words, at: Int, features: Example) -> None:
        """Run step 3 for one word. A link's score for a feature is the gain from agreeing in it."""
        self.extract(self.bundle_templates, words, at, features)
        inputs = cython.declare(Key[MOST_INPUTS])
        self.read_inputs(self.link_templates, words, at, inputs)
        linking = cython.declare(Features)
        gains: cython.p_float = cython.address(self.link_scores[0])
        link: Int
        rank: Int
        cell: Int
        for link in range(self.link_bounds.shape[0] - 1):
            other: Words = self.follow_link(words, at, link, inputs, cython.address(linking))
            if not other:
                continue
            self.weights.scores(cython.address(linking), 0, self.feature_count, gains)
            for rank in range(other.word.width):
                share: cython.float = LINK_GAIN * other.probabilities[rank]
                if other.probabilities[rank] > UNLIKELY:
                    state: Int = other.word.candidates[rank].state
                    for cell in range(self.value_bounds[state], self.value_bounds[state + 1]):
                        value: Int = self.state_values[cell]
                        self.value_scores[value] += share * gains[self.feature_numbers[value]]
        scores = cython.declare(cython.float[MOST_CANDIDATES])
        for rank in range(words[at].word.width):
            scores[rank] = words[at].scores[rank]
        self.rescore(words + at, features, scores)

    def follow_link(
        self,
        words: Words,
        at: Int,
        link: Int,
        inputs: cython.pointer[cython.const[Key]],
        features: Example,
    ) -> Words:
        """Write a link's features and return its word, or NULL if no word there can sway this."""
        first: Int = self.link_bounds[link]
        place: Int = self.link_templates.places[
            self.link_templates.templates.items[first].inputs[0]
        ]
        other: Int = words[at].places[place]
        if other < 0 or not words[other].word.present & words[at].word.disputed:
            return cython.NULL
        features.count = self.link_bounds[link + 1] - first
        self.link_templates.templates.make_keys(
            inputs, first, first + features.count, features.keys
        )
        self.weights.locate(features.keys, features.count, 0, features.slots)
        return words + other

    def find_places(self, words: Words, count: Int, at: Int) -> None:
        """Find the word at each place. A row of `places` says how many words of a class to go."""
        place: Index
        for place in range(self.places.shape[0]):
            left: Int = abs(self.places[place, 0])
            step: Int = 1 if self.places[place, 0] > 0 else -1
            end: Int = min(at + self.reach, count - 1) if step > 0 else max(at - self.reach, 0)
            other: Int = at
            while left and other != end:
                other += step
                left -= words[other].word.classes & self.places[place, 1] != 0
            words[at].places[place] = -1 if left else other

    def read_inputs(
        self, templates: PlacedTemplates, words: Words, at: Int, inputs: cython.pointer[Key]
    ) -> None:
        number: Index
        for number in range(templates.count):
            attribute: Int = templates.attributes[number]
            other: Int = words[at].places[templates.places[number]]
            if other < 0:
                inputs[number] = -1
            elif attribute == DISTANCE:
                inputs[number] = min(abs(other - at), FARTHEST)
            elif attribute == BUNDLE:
                state: Int = words[other].word.candidates[words[other].best].state
                inputs[number] = self.bundle_numbers[state] << 12
            else:
                inputs[number] = words[other].word.attributes[attribute]

    def extract(self, templates: PlacedTemplates, words: Words, at: Int, features: Example) -> None:
        """Make a feature of each template, and score the values by those features."""
        inputs = cython.declare(Key[MOST_INPUTS])
        self.read_inputs(templates, words, at, inputs)
        features.count = templates.templates.count
        templates.templates.make_keys(inputs, 0, features.count, features.keys)
        self.weights.prepare(features)
        self.score_values(features)

    def score_values(self, features: Example) -> None:
        self.weights.scores(features, 0, self.first_values, cython.address(self.value_scores[0]))
        number: Index
        for number in range(self.added_values.shape[0]):
            value: Int = self.added_values[number]
            self.value_scores[value] = self.weights.score(features, value)

    def rescore(self, word: Words, features: Example, scores: cython.p_float) -> None:
        """Add the scores of each candidate's values and of its state, and choose again."""
        rank: Int
        for rank in range(word.word.width):
            state: Int = word.word.candidates[rank].state
            scores[rank] += self.sum_values(state)
            scores[rank] += self.weights.score(features, state)
        word.best = softmax(scores, word.word.width, word.probabilities)

    def sum_values(self, state: Int) -> float:
        total: cython.float = 0
        cell: Index
        for cell in range(self.value_bounds[state], self.value_bounds[state + 1]):
            total += self.value_scores[self.state_values[cell]]
        return total


def position_in_pass(number: Int, step: Int, count: Int) -> int:
    """Return the position at some step of a pass. The first pass goes backwards."""
    return step if number % 2 else count - 1 - step


@cython.cfunc
def _longest_sentence(offsets: cython.const[cython.longlong][::1], words: Index) -> Index:
    last: Index = offsets.shape[0] - 1
    is_sound: cython.bint = last >= 0 and offsets[0] == 0 and offsets[last] == words
    longest: Index = 0
    sentence: Index
    for sentence in range(offsets.shape[0] - 1):
        is_sound &= offsets[sentence] <= offsets[sentence + 1]
        longest = max(longest, offsets[sentence + 1] - offsets[sentence])
    if not is_sound:
        raise ValueError(f"the sentences' offsets do not rise from 0 to {words}")
    return longest
