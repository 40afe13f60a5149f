"""The columns behind some tokens."""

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
    """The fields of `Word`, for many words. A column that nobody asks for costs nothing."""

    def __init__(
        self,
        known: Mapping[str, Sequence[str] | None],
        work_out: Callable[[str], Mapping[str, Sequence[str]]] = lambda _: {},
    ) -> None:
        """`work_out` gives the column of that name if the model has it, and any that it needed."""
        super().__init__(known)
        self._work_out = work_out

    @classmethod
    def of_words(cls, words: Sequence[Word]) -> Self:
        columns = zip(Word._fields, zip(*words, strict=True), strict=True)
        return cls({name: values for name, values in columns if None not in values})

    def __missing__(self, name: str) -> Sequence[str] | None:
        self.update(self._work_out(name))
        return self.setdefault(name, None)

    def word(self, position: int) -> Word:
        columns = [self[name] for name in Word._fields]
        return Word._make(column and column[position] for column in columns)
