# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator, var-annotated"
"""Kernel: a log-linear model that ranks candidates, each of which has features of its own.

The caller sets a candidate's attributes and offers it. Each template whose attributes are all
present makes a feature. If an attribute has a *series* of values, it makes one for each value. A
candidate's score is the sum of the weights of its features.
"""

from collections.abc import Sequence

import cython
from cython.cimports.tagger.hashing import Key
from cython.cimports.tagger.learn.templates import MOST_TEMPLATES
from cython.cimports.tagger.learn.weights import MOST_FEATURES, Features, HashedWeights, softmax
from cython.cimports.tagger.morphology.lemmas.ranking import (
    MOST_RANKED,
    MOST_VALUES,
    NumberedTemplate,
)

from tagger.learn.templates import parse
from tagger.storage.part import require

Index = cython.typedef(cython.Py_ssize_t)
Example = cython.typedef(cython.pointer[Features])

ONE = cython.declare(Key, 1)


class RankingModel:
    """The weights, and the templates with the number that keeps each one's features apart."""

    def __init__(self, weights: HashedWeights, templates: Sequence[tuple[int, str]]) -> None:
        require(len(templates) <= MOST_TEMPLATES, "too many templates")
        self.weights, self.count = weights, len(templates)
        names = [name.lower() for name in globals()["Attribute"].__members__]  # ranking.pxd has it
        for place, (number, text) in enumerate(templates):
            template: cython.pointer[NumberedTemplate] = cython.address(self.templates[place])
            template.number = number
            for attribute, _ in parse(text, names):
                template.attributes[template.size] = attribute
                template.needed |= ONE << template.attributes[template.size]
                template.size += 1


class Ranking:
    """The choice among one word's candidates. For training, it keeps them all."""

    def __init__(self, model: RankingModel, is_training: bool = False) -> None:
        self.model = model
        if is_training:
            self.candidates, self.memory = [], bytearray(MOST_RANKED * cython.sizeof(Features))

    def set(self, attribute: cython.int, value: Key) -> None:
        self.present |= ONE << attribute
        self.values[attribute][0] = value

    def append(self, attribute: cython.int, value: Key) -> None:
        """Add a value to an attribute that has a series of them."""
        if not self.present & ONE << attribute:
            self.present |= ONE << attribute
            self.series |= ONE << attribute
            self.counts[attribute] = 0
        if self.counts[attribute] < MOST_VALUES:
            self.values[attribute][self.counts[attribute]] = value
            self.counts[attribute] += 1

    def clear(self, first: cython.int) -> None:
        """Forget the attribute `first` and all those after it."""
        self.present &= (ONE << first) - 1

    def extract(self, features: Example) -> None:
        """Write the features of the present attributes. Saved weights depend on their keys."""
        count: Index = 0
        number: Index
        part: Index
        step: Index
        for number in range(self.model.count):
            template: cython.pointer[NumberedTemplate] = self.model.templates + number
            if template.needed & ~self.present:
                continue
            steps: Index = MOST_VALUES if template.needed & self.series else 1
            for part in range(template.size if steps > 1 else 0):
                if self.series & ONE << template.attributes[part]:
                    steps = min(steps, self.counts[template.attributes[part]])
            for step in range(min(steps, MOST_FEATURES - count)):
                total: Key = 0
                value: Key = 0
                for part in range(template.size):
                    attribute: Index = template.attributes[part]
                    total += value
                    value = self.values[attribute][step * (self.series >> attribute & 1)]
                total ^= template.number << 56
                features.keys[count] = total * cython.cast(Key, 0xD6E8FEB86659FD93) + value
                count += 1
        features.count = count

    def offer(self, candidate: str) -> int:
        """Score the candidate that the present attributes describe."""
        features = cython.declare(Features)
        self.extract(cython.address(features))
        self.model.weights.prepare(cython.address(features))
        if self.candidates is None:
            score: cython.float = self.model.weights.score(cython.address(features), 0)
            if self.best is None or score > self.best_score:
                self.best, self.best_score = candidate, score
        elif len(self.candidates) < MOST_RANKED:
            kept: Example = cython.cast(Example, cython.cast(cython.p_char, self.memory))
            kept[len(self.candidates)] = features
            self.candidates.append(candidate)
        return 0

    def take_best(self) -> str:
        """Return the first of the best candidates so far, and forget them."""
        best, self.best = self.best, None
        return best

    def learn(self, gold: str) -> int:
        """Raise the probability of the candidates that are `gold`, if any is, and forget them."""
        kept: Example = cython.cast(Example, cython.cast(cython.p_char, self.memory))
        count: Index = len(self.candidates)
        probabilities = cython.declare(cython.float[MOST_RANKED])
        number: Index
        for number in range(count):
            probabilities[number] = self.model.weights.score(kept + number, 0)
        softmax(probabilities, count, probabilities)
        right: cython.float = 0
        for number in range(count):
            if self.candidates[number] == gold:
                probabilities[number] += 1e-9  # Even one whose probability was 0 must be raised.
                right += probabilities[number]
        for number in range(count if right else 0):
            gradient: cython.float = probabilities[number]
            if self.candidates[number] == gold:
                gradient -= probabilities[number] / right
            self.model.weights.update(kept + number, 0, 1, cython.address(gradient))
        self.candidates.clear()
        return 0
