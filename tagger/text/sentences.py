# mypy: disable-error-code="attr-defined, no-any-return, operator, untyped-decorator, valid-type"
"""The second pass: find where sentences end, and give abbreviations their full stops back."""

import cython
import numpy as np
from numpy.typing import NDArray

from tagger.document import MAX_TOKEN_LENGTH
from tagger.errors import InputError
from tagger.text.conventions import Conventions
from tagger.text.spelling import normalize

Index = cython.typedef(cython.Py_ssize_t)
Character = cython.typedef(cython.Py_UCS4)

MAX_SENTENCE_LENGTH = 100_000  # characters; running prose is cut at the next space

# What the word before a full stop is.
ORDINARY = cython.declare(cython.int, 0)
NUMBERING = cython.declare(cython.int, 1)
DOUBTFUL = cython.declare(cython.int, 2)
ABBREVIATION = cython.declare(cython.int, 3)
TITLE = cython.declare(cython.int, 4)

RULER = cython.declare(Index, 8)  # so many dashes or stars in a row divide a text


@cython.final
@cython.cclass
class SentenceRules:
    """The conventions that decide full stops, in the form that `_Splitter` reads fastest."""

    kinds: dict[str, int]
    openers: frozenset[str]
    times: frozenset[str]
    speech_verbs: frozenset[str]
    dotted_ordinals: cython.bint
    lowercase_openers: cython.bint

    def __init__(self, conventions: Conventions) -> None:
        self.kinds = {
            **dict.fromkeys(conventions.numbering, NUMBERING),
            **dict.fromkeys(conventions.doubtful, DOUBTFUL),
            **dict.fromkeys(conventions.abbreviations, ABBREVIATION),
            **dict.fromkeys(conventions.titles, TITLE),
        }
        self.openers = conventions.openers
        self.times = conventions.times
        self.speech_verbs = conventions.speech_verbs
        self.dotted_ordinals = conventions.dotted_ordinals
        self.lowercase_openers = conventions.lowercase_openers

    def split(
        self, text: str, sketch: NDArray[np.uint16], spans: NDArray[np.int64], by_line: bool
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The final spans, and the sentences' offsets in them."""
        kept = np.empty((len(spans), 2), np.int64)
        offsets = np.empty(len(spans) + 1, np.int64)
        splitter: _Splitter = _Splitter.__new__(_Splitter)
        splitter.rules, splitter.text, splitter.sketch = self, text, sketch
        splitter.spans, splitter.kept, splitter.offsets = spans, kept, offsets
        splitter.by_line = by_line
        splitter.run()
        return kept[: splitter.written], offsets[: splitter.sentences + 1].copy()


@cython.final
@cython.cclass
class _Splitter:
    """One pass over the tokens of one text. `token` is always an index into the given spans."""

    rules: SentenceRules
    text: str
    sketch: cython.ushort[::1]
    by_line: cython.bint
    spans: cython.longlong[:, ::1]
    kept: cython.longlong[:, ::1]
    offsets: cython.longlong[::1]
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
    @cython.inline
    @cython.exceptval(check=False)
    def at(self, position: Index) -> Character:
        return self.sketch[position]

    @cython.cfunc
    def find_limit(self) -> cython.void:
        """Move the limit on to the next blank line, or as far as a sentence may reach."""
        if self.paragraph_end == self.first:
            self.paragraph_end = self.next_paragraph()
            self.check_lengths()
        reach: Index = self.spans[self.first, 0] + cython.cast(Index, MAX_SENTENCE_LENGTH)
        if self.by_line or self.spans[self.paragraph_end - 1, 0] < reach:
            self.limit = self.paragraph_end
        while self.limit < self.paragraph_end and (
            self.spans[self.limit, 0] < reach or not self.may_break(self.limit)
        ):
            self.limit += 1

    @cython.cfunc
    def next_paragraph(self) -> Index:
        """The token that starts the next paragraph, or the next line if each is a sentence."""
        needed: Index = 1 if self.by_line else 2
        token: Index
        for token in range(self.first + 1, self.spans.shape[0]):
            gap: Index = self.spans[token, 0] - self.spans[token - 1, 1]
            has_room: cython.bint = gap >= needed or self.at(self.spans[token, 0] - 1) == "¶"
            if has_room and self.line_breaks(token) >= needed:
                return token
        return self.spans.shape[0]

    @cython.cfunc
    def check_lengths(self) -> cython.void:
        """Refuse a paragraph with a token, or a run of them, that no stream could be cut in."""
        longest: Index = MAX_TOKEN_LENGTH
        start: Index = self.spans[self.first, 0]
        if self.spans[self.paragraph_end - 1, 1] - start <= longest:
            return
        token: Index
        for token in range(self.first, self.paragraph_end):
            if self.may_break(token):
                start = self.spans[token, 0]
            if self.spans[token, 1] - start > longest:
                raise InputError(
                    f"the text that starts {self.text[start : start + 30]!r} goes on for over "
                    f"{longest:,} characters without a space. Remove it or break it up."
                )

    @cython.cfunc
    def line_breaks(self, token: Index) -> Index:
        """How many come just before a token."""
        breaks: Index = 0
        position: Index
        for position in range(self.spans[token - 1, 1], self.spans[token, 0]):
            breaks += (self.at(position) == "\n") + 2 * (self.at(position) == "¶")
        return breaks

    @cython.cfunc
    def may_break(self, token: Index) -> cython.bint:
        """Whether a space comes before a token, or the stop of a script without spaces."""
        start: Index = self.spans[token, 0]
        return start == 0 or self.at(start - 1) in " \n¶。"

    @cython.cfunc
    def touches(self, token: Index) -> cython.bint:
        """Whether no space comes before a token."""
        start: Index = self.spans[token, 0]
        return start > 0 and self.at(start - 1) not in " \n¶"

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def initial(self, token: Index) -> Character:
        """A token's first stand-in, or ¶ past the sentence's limit."""
        return self.at(self.spans[token, 0]) if token < self.limit else "¶"

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def length(self, token: Index) -> Index:
        return self.spans[token, 1] - self.spans[token, 0]

    @cython.cfunc
    def spelling(self, token: Index) -> str:
        return normalize(self.text[self.spans[token, 0] : self.spans[token, 1]])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def keep(self, token: Index) -> cython.void:
        self.kept[self.written, 0] = self.spans[token, 0]
        self.kept[self.written, 1] = self.spans[token, 1]
        self.written += 1

    @cython.cfunc
    def sentence(self) -> Index:
        """Write the sentence that starts at `first`, and return the token after it."""
        token: Index = self.first
        ends: cython.bint = False
        while token < self.limit and not ends:
            after: Index = token + 1
            if self.is_stop(token):
                after = self.after_closers(token)
                kind: cython.int = self.kind_before(token)
                ends = after == self.limit or (
                    not self.by_line and self.ends_sentence(token, after, kind)
                )
                # As in Universal Dependencies, a stop that does both jobs is the sentence's.
                if kind != ORDINARY and not ends:
                    self.kept[self.written - 1, 1] = self.spans[token, 1]
                    token += 1
            while token < after:
                self.keep(token)
                token += 1
        return token

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_stop(self, token: Index) -> cython.bint:
        """Whether a token can end a sentence. After some, writers leave out the full stop."""
        character: Character = self.initial(token)
        if character in ".!?…。":
            return self.at(self.spans[token, 1] - 1) in ".!?…。"
        if self.length(token) >= RULER:
            return character in "-=*_~" or self.is_url(token)
        return self.is_emoticon(token)

    @cython.cfunc
    def is_url(self, token: Index) -> cython.bint:
        """Whether a long token starts like http:// or https://."""
        start: Index = self.spans[token, 0]
        return self.at(start + 6) == "/" and ":" in (self.at(start + 4), self.at(start + 5))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_emoticon(self, token: Index) -> cython.bint:
        return (
            self.initial(token) in ":;=^"
            and self.length(token) > 1
            and (self.at(self.spans[token, 1] - 1) in "()[]DPp/^")
        )

    @cython.cfunc
    def after_closers(self, token: Index) -> Index:
        """The first token after a stop and the quotes, brackets and notes that go with it."""
        token += 1
        while True:
            if self.initial(token) == "[" and self.initial(token + 2) == "]":
                if self.initial(token + 1) not in "0123456789.…":
                    return token
                token += 3
            elif self.closes(token):
                token += 1
            else:
                return token

    @cython.cfunc
    def closes(self, token: Index) -> cython.bint:
        """Whether a token belongs to the stop before it. Spacing shows a quote's side."""
        character: Character = self.initial(token)
        if character in "\"'":
            start: Index = self.spans[token, 0]
            if self.text[start] in "“‘" and self.at(start + 1).isalnum():
                return False
            is_clitic: cython.bint = self.at(self.spans[token, 1] - 1).isalnum()
            return not is_clitic and (self.touches(token) or self.stands_alone(token))
        if character == "»":
            return self.touches(token) or self.stands_alone(token)
        if character in "«*_":
            return self.touches(token)
        return character in ")]}）☺⚐" or self.is_emoticon(token)

    @cython.cfunc
    def stands_alone(self, token: Index) -> cython.bint:
        return self.at(self.spans[token, 1]) in " \n¶"

    @cython.cfunc
    def kind_before(self, token: Index) -> cython.int:
        """What the word before this stop is."""
        if token == self.first or self.initial(token) != "." or self.length(token) > 1:
            return ORDINARY
        last: Character = self.at(self.spans[token, 0] - 1)
        if last.isdigit() and self.rules.dotted_ordinals and self.length(token - 1) <= 2:
            return ABBREVIATION
        if not last.isalpha() or last == "字":
            return ORDINARY
        word: str = self.spelling(token - 1)
        if "-" in word:
            word = word.rpartition("-")[2]
        if len(word) == 1 and word.isupper():
            is_pronoun: cython.bint = (
                word == "I" and token - 1 > self.first and self.initial(token - 2).islower()
            )
            return ORDINARY if is_pronoun and not self.is_initial(token + 1) else ABBREVIATION
        kind: cython.int = self.rules.kinds.get(word) or self.rules.kinds.get(word.lower(), 0)
        if kind == NUMBERING:
            return kind if self.is_number(token + 1) or self.initial(token + 1) == "," else ORDINARY
        if kind == ORDINARY and "." in word and max(map(len, word.split("."))) <= 2:
            return ABBREVIATION
        return kind

    @cython.cfunc
    def ends_sentence(self, token: Index, after: Index, kind: cython.int) -> cython.bint:
        """Decide a stop from the word before it, and from the token `after` it and its closers."""
        stop: Character = self.initial(token)
        if self.initial(after) in ",;:.!?…。" or kind in (TITLE, NUMBERING):
            return False
        if stop == "。":
            return True
        word: Index = after
        while (
            word < after + 3 and self.initial(word) in "\"'`«([（*_-–—¿" and not self.is_stop(word)
        ):
            word += 1
        following: Character = self.initial(word)
        if kind == DOUBTFUL:
            return following.isupper() and self.spelling(word).lower() not in self.rules.times
        if kind == ABBREVIATION or stop.isalpha():  # or a URL
            return self.is_opener(word)
        if self.touches(after):
            return stop in ".!?" and (following == "字" or self.is_opener(word))
        if stop not in ".!?" or self.is_ellipsis(token):
            return following.isupper()
        if stop == ".":
            return self.full_stop_ends(token, after, following)
        if after > token + 1:
            return not following.islower() and not self.names_speaker(after)
        if following.islower():
            # A lone mark after a capitalized word is part of a name or a cry: Yahoo! Alas!
            is_cry: cython.bint = token > self.first and self.initial(token - 1).isupper()
            return self.rules.lowercase_openers and not (is_cry and self.spelling(token) == "!")
        return True

    @cython.cfunc
    def full_stop_ends(self, token: Index, after: Index, following: Character) -> cython.bint:
        """Decide a full stop that follows no known abbreviation."""
        if token == self.first:
            return False
        is_number: cython.bint = self.length(token - 1) <= 2 and self.initial(token - 1).isdigit()
        if is_number and (token - 1 == self.first or self.initial(token - 2) in ":*"):
            return False  # it numbers an item in a list
        if following.islower():
            return self.rules.lowercase_openers and after == token + 1
        if (
            self.initial(after).isdigit()
            and self.touches(token)
            and not self.rules.lowercase_openers
        ):
            return self.length(token - 1) > 4  # a short word may be an unknown abbreviation
        return True

    @cython.cfunc
    def is_ellipsis(self, token: Index) -> cython.bint:
        if self.initial(token) != ".":
            return False
        if self.length(token) > 1:
            return self.at(self.spans[token, 1] - 1) == "."
        return token > self.first and self.initial(token - 1) == "." and self.length(token - 1) == 1

    @cython.cfunc
    def is_initial(self, token: Index) -> cython.bint:
        return (
            self.initial(token).isupper()
            and self.initial(token + 1) == "."
            and self.length(token) == 1
        )

    @cython.cfunc
    def is_opener(self, token: Index) -> cython.bint:
        if not self.initial(token).isupper() or self.is_initial(token):
            return False
        return self.spelling(token).lower() in self.rules.openers

    @cython.cfunc
    def is_number(self, token: Index) -> cython.bint:
        """Whether a token is like 12, S3 or IV."""
        if not self.initial(token).isalnum():
            return False
        word: str = self.spelling(token)
        return (
            word[0].isdigit()
            or word[len(word) - 1].isdigit()
            or (len(word) > 1 and not word.strip("IVX"))
        )

    @cython.cfunc
    def names_speaker(self, token: Index) -> cython.bint:
        """Whether a name and a verb of speech come next: Ann asked."""
        verb: Index = token
        while verb < token + 4 and self.initial(verb).isupper():
            verb += 1
            if self.initial(verb) == "." and self.kind_before(verb) == TITLE:
                verb += 1
        if verb == token or not self.initial(verb).islower():
            return False
        if verb == token + 1 and self.length(token) > 1 and self.is_opener(token):
            return False  # "He said" starts a new sentence, or its h would be small
        return self.spelling(verb) in self.rules.speech_verbs
