"""The table of methods, and what a method's scorer must do. A new method needs one row here."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, Self, cast

if TYPE_CHECKING:
    from tagger.document import Document
    from tagger.labels import Labels, Limits
    from tagger.lattice import Transitions, Trellis
    from tagger.storage.part import Part
    from tagger.training_data import TrainingData
    from tagger.words.dictionary import Dictionary
    from tagger.words.terms import Term


class Method(NamedTuple):
    """Where a scorer is. It is imported only when a model needs it."""

    module: str
    name: str
    summary: str

    def scorer(self) -> "type[Scorer]":
        return cast("type[Scorer]", getattr(import_module(self.module), self.name))


METHODS = {
    "hmm": Method("tagger.hmm.scorer", "HMMScorer", "trains fastest"),
    "crf": Method("tagger.crf.scorer", "CRFScorer", "is more accurate"),
    "neural": Method("tagger.neural.scorer", "NeuralScorer", "is the most accurate, and slow"),
}


class Scorer(Protocol):
    """Turns a Document into candidate states with scores. The lattice does the rest.

    A scorer that also chooses FEATS has `feats(document, limits, path)`, which returns a Column.
    """

    OPTIONS: ClassVar[tuple[str, ...]]
    """The names of the options that `train` takes."""
    labels: "Labels"
    transitions: "Transitions"

    @classmethod
    def train(cls, data: "TrainingData") -> Iterator[Self]:
        """Learn, and yield the scorer after each pass. Options arrive by name."""

    def trellis(self, document: "Document", limits: "Limits | None" = None) -> "Trellis":
        """Score the candidates of each word. The document's offsets have been checked.

        The caller applies the `limits`. They are given here only so that a scorer which leaves
        out unlikely states can score the allowed ones instead.
        """

    def knows(self, word: str) -> bool:
        """Whether the word was in the training data."""

    def terms(self, sentence: "Document", position: int, state: int) -> "list[Term]":
        """Return the terms that add up to the score of one candidate in a sentence."""

    def temperature(self, words: int) -> float:
        """Return the temperature that calibrates a model trained on this many words."""

    def saved(self) -> "Part":
        """Return all that decides the scores. A field "options" goes into the model's `info`."""

    @classmethod
    def load(cls, part: "Part", labels: "Labels", dictionary: "Dictionary") -> Self: ...
