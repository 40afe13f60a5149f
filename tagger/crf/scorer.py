"""The CRF as a scorer: P(tags | words) is proportional to exp(the path's score)."""

from collections.abc import Iterator
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from tagger.crf.parameters import CRFParameters
from tagger.crf.score_cache import ScoreCache
from tagger.document import Document
from tagger.errors import InputError
from tagger.labels import Labels
from tagger.lattice import Transitions
from tagger.storage.part import Part, joined
from tagger.words.dictionary import Dictionary
from tagger.words.features import ALL_NAMES
from tagger.words.terms import Term, feature_name
from tagger.words.vocabulary import NO_DICTIONARY, Vocabulary

if TYPE_CHECKING:  # Tagging starts sooner without the modules that training needs.
    from tagger.training_data import TrainingData

# Chosen on dev splits.
# Scores are divided by a temperature to calibrate the probabilities. It has this value at 2,000
# training words for each state, and grows slowly with their number, as the scores do.
TEMPERATURE = 1.75
TEMPERATURE_GROWTH = 0.05


class CRFOptions(NamedTuple):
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
    """A linear-chain CRF. A word's scores depend on its neighbours, unlike those of the HMM."""

    OPTIONS: ClassVar[tuple[str, ...]] = (*CRFOptions._fields, "init")

    def __init__(
        self, labels: Labels, vocabulary: Vocabulary, parameters: CRFParameters, options: CRFOptions
    ) -> None:
        self.labels, self.vocabulary = labels, vocabulary
        self.parameters, self.options = parameters, options
        self.transitions = Transitions.of_rows(parameters.transitions)
        self._cache = ScoreCache(vocabulary.extractor, parameters.compiled(labels))
        self.trellis, self.knows = self._cache.trellis, vocabulary.knows

    @classmethod
    def train(cls, data: "TrainingData", init: Self | None = None, **given: Any) -> Iterator[Self]:
        """Yield the scorer after each epoch. They share weights, so keep only the last one."""
        from tagger.crf import continuing, training  # Tagging starts sooner without these.

        options = CRFOptions.checked(**given)
        if init is None:
            epochs = training.epochs(data, *options)
        else:
            start = training.CRFParts(init.labels, init.vocabulary, init.parameters)
            epochs = continuing.continued_epochs(start, data, *options)
        for crf in epochs:
            yield cls(*crf, options)

    def temperature(self, words: int) -> float:
        return float(TEMPERATURE * (words / len(self.labels) / 2000) ** TEMPERATURE_GROWTH)

    def terms(self, sentence: Document, position: int, state: int) -> list[Term]:
        word, extractor = sentence.forms[position], self.vocabulary.extractor
        [keys] = extractor.extract_all([extractor.spelling(word)], [False])
        own = zip(ALL_NAMES, keys, self._cache.scorer.weights.slots_of(keys), strict=False)
        slots = [(feature_name(name, word), slot) for name, key, slot in own if key]
        context = self._cache.context_slots(sentence.forms, position)
        slots += zip(self.parameters.templates, context, strict=False)

        weights, step = self.parameters.weights, self.parameters.step
        tags = self.labels.tag_numbers[state]
        steps = [(name, weights[slot + tags].sum()) for name, slot in slots]
        steps.append(("rare combination of tags", self.parameters.biases[state]))
        return [Term(name, float(count * step)) for name, count in steps if count]

    def saved(self) -> Part:
        own = Part({"options": self.options._asdict()})
        return joined(own, self.vocabulary.saved(), self.parameters.saved())

    @classmethod
    def load(cls, part: Part, labels: Labels, dictionary: Dictionary = NO_DICTIONARY) -> Self:
        part.expect("CRF", 1)
        vocabulary = Vocabulary.load(part, len(labels), dictionary)
        parameters = CRFParameters.load(part, len(vocabulary.keys), len(labels))
        return cls(labels, vocabulary, parameters, CRFOptions(**part.fields["options"]))
