"""The values that tokens share with the rest of their batch, such as their tags and lemmas."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Self


class Word(NamedTuple):
    """A syntactic word, with its columns as CoNLL-U has them. One that the model lacks is None."""

    form: str
    tag: str
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    feats: str | None = None


class Annotation(dict[str, Sequence[str] | None]):
    """A column for each field of `Word`. A column is computed when it is first asked for."""

    def __init__(
        self,
        known: Mapping[str, Sequence[str] | None],
        compute: Callable[[str], Sequence[str] | None] = lambda _: None,
    ) -> None:
        """`compute` returns the column of a name, or None if the model lacks it."""
        super().__init__(known)
        self._compute = compute

    @classmethod
    def of_words(cls, words: Sequence[Word]) -> Self:
        columns = zip(Word._fields, zip(*words, strict=True), strict=True)
        return cls({name: values for name, values in columns if None not in values})

    def __missing__(self, name: str) -> Sequence[str] | None:
        return self.setdefault(name, self._compute(name))

    def word(self, position: int) -> Word:
        columns = [self[name] for name in Word._fields]
        return Word._make(column and column[position] for column in columns)
