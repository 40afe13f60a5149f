"""The table of methods, and what a method's scorer must do. A new method needs one row here."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, Self, cast

if TYPE_CHECKING:
    from tagger.labels import Allowed, Labels
    from tagger.lattice import Transitions, Trellis
    from tagger.storage.part import Part
    from tagger.words.reading import Lesson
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
}


class Scorer(Protocol):
    """Turns words into candidate states with scores. The lattice does the rest."""

    OPTIONS: ClassVar[tuple[str, ...]]
    """The names of the options that `train` takes."""
    labels: "Labels"
    transitions: "Transitions"

    @classmethod
    def train(cls, lessons: "Iterable[Lesson]", tagset: str | None) -> Iterator[Self]:
        """Learn, and yield the scorer after each pass. Options arrive by name."""

    def trellis(
        self, words: list[str], offsets: list[int], allowed: "dict[int, Allowed] | None"
    ) -> "Trellis":
        """Score sentences, end to end. A position in `allowed` has just those candidates."""

    def knows(self, word: str) -> bool:
        """Whether the word was in the training data."""

    def terms(self, words: list[str], position: int, state: int) -> "list[Term]":
        """What the score of one candidate in a sentence is the sum of."""

    def temperature(self, words: int) -> float:
        """What scores are divided by to give honest probabilities, after so many training words."""

    def saved(self) -> "Part":
        """All that decides the scores. Its field "options", if any, describes the model."""

    @classmethod
    def load(cls, part: "Part", labels: "Labels") -> Self: ...
