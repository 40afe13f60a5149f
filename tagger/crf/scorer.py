"""The CRF as a scorer: P(tags | words) is proportional to exp(the path's score)."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self

from tagger.crf.parameters import Parameters
from tagger.crf.score_cache import ScoreCache
from tagger.document import Document
from tagger.errors import InputError
from tagger.labels import Labels
from tagger.lattice import Transitions
from tagger.storage.part import Part, joined
from tagger.training_data import TrainingData
from tagger.words.features import NAMES
from tagger.words.terms import Term, feature_name
from tagger.words.vocabulary import Vocabulary

# Chosen on dev splits.
TEMPERATURE = 1.75  # at 2,000 words for each state; the more there are, the larger the scores grow
TEMPERATURE_GROWTH = 0.05


class Options(NamedTuple):
    epochs: int = 8
    seed: int = 0

    @classmethod
    def checked(cls, **given: Any) -> Self:
        options = cls(**given)
        for name, value, least in (("epochs", options.epochs, 1), ("seed", options.seed, 0)):
            if not isinstance(value, Integral) or value < least:
                raise InputError(f"{name} is {value!r}. Give a whole number from {least}.")
        return cls(*map(int, options))


class CRFScorer:
    """Context matters to a CRF, so each position of a trellis has scores of its own."""

    OPTIONS: ClassVar[tuple[str, ...]] = (*Options._fields, "init")

    def __init__(
        self, labels: Labels, vocabulary: Vocabulary, parameters: Parameters, options: Options
    ) -> None:
        self.labels, self.vocabulary = labels, vocabulary
        self.parameters, self.options = parameters, options
        self.transitions = Transitions.of_rows(parameters.transitions)
        self._cache = ScoreCache(vocabulary.describer, parameters.compiled(labels))
        self.trellis, self.knows = self._cache.trellis, vocabulary.knows

    @classmethod
    def train(cls, data: TrainingData, init: Any = None, **given: Any) -> Iterator[Self]:
        """Yield the scorer after each epoch. Only the last one stays as it is."""
        from tagger.crf import training  # which tagging does not wait for

        options = Options.checked(**given)
        if not isinstance(init, CRFScorer | None):
            raise InputError("init must be a CRF. To extend an HMM, train it on both corpora.")
        start = training.Learnt(init.labels, init.vocabulary, init.parameters) if init else None
        for learnt in training.epochs(
            data.documents, data.tagset, options.epochs, options.seed, start
        ):
            yield cls(*learnt, options)

    def temperature(self, words: int) -> float:
        return float(TEMPERATURE * (words / len(self.labels) / 2000) ** TEMPERATURE_GROWTH)

    def terms(self, sentence: Document, position: int, state: int) -> list[Term]:
        weights, step = self.parameters.weights, self.parameters.step
        tags = self.labels.tag_numbers[state]
        own, context = self._cache.slots(sentence.forms, position)
        names = [feature_name(name, sentence.forms[position]) for name in NAMES]
        slots = zip([*names, *self.parameters.templates], own + context, strict=True)
        steps = [(name, weights[slot + tags].sum()) for name, slot in slots if slot >= 0]
        steps.append(("rare combination of tags", self.parameters.biases[state]))
        return [Term(name, float(count * step)) for name, count in steps if count]

    def saved(self) -> Part:
        own = Part({"options": self.options._asdict()})
        return joined(own, self.vocabulary.saved(), self.parameters.saved())

    @classmethod
    def load(cls, part: Part, labels: Labels) -> Self:
        part.expect("CRF", 1)
        vocabulary = Vocabulary.load(part, len(labels))
        parameters = Parameters.load(part, len(vocabulary.keys), len(labels))
        return cls(labels, vocabulary, parameters, Options(**part.fields["options"]))
