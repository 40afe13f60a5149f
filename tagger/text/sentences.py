# mypy: disable-error-code="attr-defined, name-defined, untyped-decorator, valid-type"
"""The second pass: find where sentences end, and give abbreviations their full stops back."""

import cython
import numpy as np
from numpy.typing import NDArray

from tagger.errors import InputError
from tagger.text.characters import normalize
from tagger.text.conventions import Conventions
from tagger.tokens import MAX_TOKEN_LENGTH

Index = cython.typedef(cython.Py_ssize_t)
Character = cython.typedef(cython.Py_UCS4)

MAX_SENTENCE_LENGTH = 100_000  # characters; running prose is cut at the next space

# What the word before a full stop is.
ORDINARY = cython.declare(cython.int, 0)
DOUBTFUL = cython.declare(cython.int, 1)
ABBREVIATION = cython.declare(cython.int, 2)
TITLE = cython.declare(cython.int, 3)


@cython.final
@cython.cclass
class SentenceRules:
    """The conventions that decide full stops, in the form that `_Splitter` reads fastest."""

    kinds: dict
    openers: frozenset
    lowercase_openers: cython.bint

    def __init__(self, conventions: Conventions) -> None:
        self.kinds = {
            **dict.fromkeys(conventions.doubtful, DOUBTFUL),
            **dict.fromkeys(conventions.abbreviations, ABBREVIATION),
            **dict.fromkeys(conventions.titles, TITLE),
        }
        self.openers = conventions.openers
        self.lowercase_openers = conventions.lowercase_openers

    def split(
        self, text: str, sketch: str, spans: NDArray[np.int64], by_line: bool
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The final spans, which overwrite the given ones, and the sentences' offsets in them."""
        offsets = np.empty(len(spans) + 1, np.int64)
        splitter: _Splitter = _Splitter.__new__(_Splitter)
        splitter.rules, splitter.text, splitter.sketch = self, text, sketch
        splitter.spans, splitter.offsets, splitter.by_line = spans, offsets, by_line
        splitter.run()
        return spans[: splitter.written], offsets[: splitter.sentences + 1].copy()


@cython.final
@cython.cclass
class _Splitter:
    """One pass over the tokens of one text. `token` is always an index into the given spans."""

    rules: SentenceRules
    text: str
    sketch: str
    by_line: cython.bint
    spans: cython.int64_t[:, ::1]
    offsets: cython.int64_t[::1]
    written: Index
    sentences: Index
    first: Index  # the first token of the sentence at hand
    limit: Index  # the token at which it ends at the latest
    paragraph_end: Index

    @cython.cfunc
    def run(self) -> cython.void:
        self.offsets[0] = 0
        while self.first < self.spans.shape[0]:
            self.find_limit()
            self.first = self.sentence()
            self.sentences += 1
            self.offsets[self.sentences] = self.written

    @cython.cfunc
    def find_limit(self) -> cython.void:
        """Move the limit on to the next blank line, or as far as a sentence may reach."""
        if self.paragraph_end == self.first:
            self.paragraph_end = self.next_paragraph()
        if self.by_line:
            self.limit = self.paragraph_end
            return
        longest: Index = MAX_SENTENCE_LENGTH
        reach: Index = self.spans[self.first, 0] + longest
        while self.limit < self.paragraph_end and (
            self.spans[self.limit, 0] < reach or self.touches(self.limit)
        ):
            self.limit += 1

    @cython.cfunc
    def next_paragraph(self) -> Index:
        """The token that starts the next paragraph, or line. Checks this one's token lengths."""
        longest: Index = MAX_TOKEN_LENGTH
        unbroken: Index = self.spans[self.first, 0]
        token: Index
        position: Index
        for token in range(self.first + 1, self.spans.shape[0] + 1):
            end: Index = self.spans[token - 1, 1]
            if end - unbroken > longest:
                raise InputError(
                    f"the text that starts {self.text[unbroken : unbroken + 30]!r} goes on for more "
                    f"than {longest:,} characters without a space. Remove it or break it up."
                )
            if token == self.spans.shape[0]:
                break
            start: Index = self.spans[token, 0]
            if start > end or self.sketch[end - 1] == "。":
                unbroken = start
            breaks: Index = self.by_line
            for position in range(end, start):
                breaks += (self.sketch[position] == "\n") + 2 * (self.sketch[position] == "¶")
            if breaks > 1:
                break
        return token

    @cython.cfunc
    @cython.exceptval(check=False)
    def touches(self, token: Index) -> cython.bint:
        """Whether no space comes before a token."""
        start: Index = self.spans[token, 0]
        return start > 0 and self.sketch[start - 1] not in " \n¶"

    @cython.cfunc
    @cython.exceptval(check=False)
    def initial(self, token: Index) -> Character:
        """A token's first stand-in, or ¶ past the sentence's limit."""
        return self.sketch[self.spans[token, 0]] if token < self.limit else "¶"

    @cython.cfunc
    def spelling(self, token: Index) -> str:
        return normalize(self.text[self.spans[token, 0] : self.spans[token, 1]])

    @cython.cfunc
    @cython.exceptval(check=False)
    def keep(self, token: Index) -> cython.void:
        self.spans[self.written, 0] = self.spans[token, 0]
        self.spans[self.written, 1] = self.spans[token, 1]
        self.written += 1

    @cython.cfunc
    def sentence(self) -> Index:
        """Write the sentence that starts at `first`, and return the token after it."""
        token: Index = self.first
        while token < self.limit:
            if self.initial(token) not in ".!?…。:;=" or not self.is_stop(token):
                self.keep(token)
                token += 1
                continue
            after: Index = self.after_closers(token)
            kind: cython.int = self.abbreviation_kind(token)
            ends: cython.bint = after == self.limit or self.ends_sentence(token, after, kind)
            if kind >= ABBREVIATION and (self.by_line or not ends) or (kind and not ends):
                if after == self.limit:
                    self.keep(token)
                else:
                    self.spans[self.written - 1, 1] = self.spans[token, 1]
            else:
                self.keep(token)
            token += 1
            while token < after:
                self.keep(token)
                token += 1
            if ends and not self.by_line:
                break
        return token

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_stop(self, token: Index) -> cython.bint:
        """Whether a token is one that can end a sentence."""
        if self.initial(token) in ".!?…。":
            return self.sketch[self.spans[token, 1] - 1] in ".!?…。"
        return self.is_emoticon(token)

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_emoticon(self, token: Index) -> cython.bint:
        return self.initial(token) in ":;=" and self.sketch[self.spans[token, 1] - 1] in "()[]DPp/"

    @cython.cfunc
    def after_closers(self, token: Index) -> Index:
        """The first token after a stop and the quotes, brackets and emoticons that go with it."""
        unspaced: cython.bint = self.initial(token) == "。"
        token += 1
        while token < self.limit:
            character: Character = self.initial(token)
            if character in "\"'":
                if unspaced and self.text[self.spans[token, 0]] in "“‘":
                    break
                if not self.touches(token):
                    break
            elif character == "»":
                if not self.touches(token) and self.sketch[self.spans[token, 1]].isalnum():
                    break
            elif character in "«*_":
                if not self.touches(token):
                    break
            elif character not in ")]}）" and not self.is_emoticon(token):
                break
            token += 1
        return token

    @cython.cfunc
    def abbreviation_kind(self, token: Index) -> cython.int:
        """What the word before this stop is."""
        start: Index = self.spans[token, 0]
        if token == self.first or self.sketch[start] != "." or self.spans[token, 1] > start + 1:
            return ORDINARY
        if not self.sketch[start - 1].isalpha():
            return ORDINARY
        word: str = self.spelling(token - 1).rpartition("-")[2]
        kind = self.rules.kinds.get(word) or self.rules.kinds.get(word.lower())
        if len(word) == 1 and word.isupper():
            return ABBREVIATION
        if kind:
            return kind
        if "." in word and max(map(len, word.split("."))) <= 2:
            return ABBREVIATION
        return ORDINARY

    @cython.cfunc
    def ends_sentence(self, token: Index, after: Index, kind: cython.int) -> cython.bint:
        """Decide a stop from the word before it and the token `after` it and its closers."""
        stop: Character = self.initial(token)
        if stop == "。":
            return True
        if self.initial(after) in ",;:.!?…" or kind == TITLE:
            return False
        word: Index = after
        while word < after + 3 and self.initial(word) in "\"'`«([（*_-–—":
            word += 1
        following: Character = self.initial(word)
        if kind == ABBREVIATION:
            return following.isupper() and self.is_opener(word)
        if kind == DOUBTFUL:
            return following.isupper()
        if self.touches(after):
            return following.isupper() and stop in ".!?" and self.is_opener(word)
        is_ellipsis: cython.bint = (
            stop == "…" or self.sketch[self.spans[token, 0] + 1] == "." == stop
        )
        if is_ellipsis or stop in ":;=":
            return following.isupper()
        if stop == "." and token == self.first + 1 and self.initial(self.first).isdigit():
            return False
        if following.islower():
            return self.rules.lowercase_openers and after == token + 1
        return True

    @cython.cfunc
    def is_opener(self, token: Index) -> cython.bint:
        is_initial: cython.bint = (
            self.spans[token, 1] == self.spans[token, 0] + 1 and self.initial(token + 1) == "."
        )
        return not is_initial and self.spelling(token).lower() in self.rules.openers


def slices(text: str, spans: cython.int64_t[:, ::1]) -> list[str]:
    """The text of each span."""
    token: Index
    return [text[spans[token, 0] : spans[token, 1]] for token in range(spans.shape[0])]
