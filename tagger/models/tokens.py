# mypy: disable-error-code="arg-type, attr-defined, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: the tokens of a tagged text. Lemmas and features are worked out when first asked for."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.list import PyList_New
from cython.cimports.tagger.models.lists import pause_collector, put, resume_collector

from tagger.document import JOINER
from tagger.models.annotation import Annotation, Word

Index = cython.typedef(cython.Py_ssize_t)
Positions = cython.typedef(cython.const[cython.longlong][::1])


@cython.final
@cython.no_gc
@cython.cclass
class Token:
    """A tagged slice of a text: `source[start:end] == text`.

    It is usually one word. French `du` has two, and then each value joins theirs with a plus sign.
    A column that the model lacks is None.
    """

    text = cython.declare(str, visibility="readonly")
    start = cython.declare(cython.longlong, visibility="readonly")
    end = cython.declare(cython.longlong, visibility="readonly")
    tag = cython.declare(str, visibility="readonly")
    annotation: object
    first: cython.int  # This is the position of its first word in the annotation.
    count: cython.int

    __match_args__ = ("text", "start", "end", "tag")

    def __init__(
        self, text: str, start: int, end: int, tag: str, words: Sequence[Word] = ()
    ) -> None:
        self.text, self.start, self.end, self.tag = text, start, end, tag
        self.annotation = Annotation.of_words(words or [Word(text, tag)])
        self.count = max(len(words), 1)

    @property
    def words(self) -> list[Word]:
        return [self.annotation.word(at) for at in range(self.first, self.first + self.count)]

    @property
    def lemma(self) -> str | None:
        return self.value("lemma")

    @property
    def upos(self) -> str | None:
        return self.value("upos")

    @property
    def xpos(self) -> str | None:
        return self.value("xpos")

    @property
    def feats(self) -> str | None:
        return self.value("feats")

    @cython.cfunc
    def value(self, name: str) -> Any:
        column = self.annotation[name]
        if column is None or self.count == 1:
            return column and column[self.first]
        return JOINER.join(column[self.first : self.first + self.count])

    @cython.cfunc
    def fields(self) -> tuple[Any, ...]:
        return self.text, self.start, self.end, self.tag

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Token) and self.fields() == cython.cast(Token, other).fields()

    def __hash__(self) -> int:
        return hash(self.fields())

    def __reduce__(self) -> tuple[Any, ...]:
        return Token, (*self.fields(), self.words)

    def __repr__(self) -> str:
        return "Token(text={!r}, start={}, end={}, tag={!r})".format(*self.fields())


def tokens(
    document: Any, annotation: Any, first_sentences: list[int], shifts: list[int]
) -> list[list[list[Token]]]:
    """Return the sentences of each text in a tagged document.

    Text i has the sentences from `first_sentences[i]` on, and began at `shifts[i]`.
    """
    words: list[str] = document.words
    tags: list[str] = document.tags
    offsets: Positions = document.offsets
    starts: Positions = document.starts
    ends: Positions = document.ends
    result: list[list[list[Token]]] = []
    text: Index
    sentence: Index
    collects: cython.bint = pause_collector()
    try:
        for text in range(len(shifts)):
            shift: Index = shifts[text]
            sentences: list[list[Token]] = []
            for sentence in range(first_sentences[text], first_sentences[text + 1]):
                at: Index = offsets[sentence]
                stop: Index = offsets[sentence + 1]
                items: list[Token] = PyList_New(_count_tokens(starts, at, stop))
                for place in range(len(items)):
                    token: Token = Token.__new__(Token)
                    token.start, token.end = starts[at] - shift, ends[at] - shift
                    token.text, token.tag = words[at], tags[at]
                    token.annotation, token.first, token.count = annotation, at, 1
                    at += 1
                    while at < stop and starts[at] == starts[at - 1]:  # These words share a token.
                        token.text = document.text[starts[at] : ends[at]]
                        token.tag += JOINER + tags[at]
                        token.count += 1
                        at += 1
                    put(items, place, token)
                sentences.append(items)
            result.append(sentences)
    finally:
        resume_collector(collects)
    return result


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _count_tokens(starts: Positions, first: Index, stop: Index) -> Index:
    count: Index = first < stop
    at: Index
    for at in range(first + 1, stop):
        count += starts[at] != starts[at - 1]
    return count
