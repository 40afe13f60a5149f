# mypy: disable-error-code="attr-defined, misc, no-any-return, untyped-decorator, valid-type"
"""Kernel: the last pass, which finds where sentences end and which stops abbreviations keep.

A *stop* is a token that can end a sentence, and its *closers* are the quotes, brackets and citation
marks (*notes*) after it. An *opener* is a word such as `The`, whose capital shows a new sentence.
A *label* numbers a list item. abbreviations.py defines the *kinds* of word before a full stop.
"""

from typing import Any

import cython
from cython.cimports.tagger.text.rules.layout import label_end
from cython.cimports.tagger.text.rules.tokens import (
    ABBREVIATED,
    OPENER,
    SURE_TITLE,
    Character,
    Index,
    Tokens,
)

from tagger.text import flags
from tagger.text.rules import abbreviations as kinds
from tagger.text.rules.speech import names_speaker

MAX_SENTENCE_LENGTH = 100_000  # Running prose is cut at the first space after so many characters.

BEGINS_BLOCK = cython.declare(cython.int, flags.BEGINS_BLOCK)
NEW_LINE = cython.declare(cython.int, flags.NEW_LINE)
BEGINS_SENTENCE = cython.declare(cython.int, flags.BEGINS_SENTENCE)
PROTECTED = cython.declare(cython.int, flags.PROTECTED)
ASIDE = cython.declare(cython.int, flags.ASIDE)
CONTINUES = cython.declare(cython.int, flags.CONTINUES)

ORDINARY = cython.declare(cython.int, kinds.ORDINARY)
DOUBTFUL = cython.declare(cython.int, kinds.DOUBTFUL)
TITLE = cython.declare(cython.int, kinds.TITLE)
OWN = cython.declare(cython.int, kinds.OWN)
LONGEST = cython.declare(Index, kinds.LONGEST)

RULER = cython.declare(Index, 8)  # This many dashes or stars in a row divide a text.
LONGEST_NOTE = cython.declare(Index, 12)  # tokens in the marks of a citation: [1, 4-6]
LONGEST_ASIDE = cython.declare(Index, 30)  # tokens between brackets
SHORT_ASIDE = cython.declare(Index, 5)  # tokens in a remark such as (who knew?)

_is_mark = cython.declare(cython.uchar[128])  # The last entry is for all characters beyond ASCII.
for mark in ".!?()-=*_~\x7f":
    _is_mark[ord(mark)] = True


def mark_sentences(tokens: Tokens, abbreviations: kinds.Abbreviations, by_line: bool) -> None:
    """Flag the first token of each sentence, and each stop that is an abbreviation's."""
    splitter: _Splitter = _Splitter.__new__(_Splitter)
    splitter.share(tokens)
    splitter.abbreviations, splitter.by_line = abbreviations, by_line
    splitter.lowercase_openers = tokens.conventions.lowercase_openers
    while splitter.first < splitter.count:
        splitter.find_limit()
        splitter.first = splitter.sentence()


@cython.final
@cython.cclass
class _Splitter(Tokens):
    """One pass over one text. `first` is the first token of the current sentence."""

    abbreviations: Any
    lowercase_openers: cython.bint
    by_line: cython.bint
    block_end: Index  # the end of the paragraph, list item or heading
    bracket: Index  # the token of the round bracket that is open, or 0

    @cython.cfunc
    def find_limit(self) -> cython.void:
        """Move the limit on to the end of the block, or as far as a sentence may reach."""
        if self.block_end == self.first:
            self.block_end = self.next_with(self.first, BEGINS_BLOCK)
            self.check_lengths(self.first, self.block_end)
        reach: Index = self.spans[self.first].start + cython.cast(Index, MAX_SENTENCE_LENGTH)
        if self.by_line or self.spans[self.block_end - 1].start < reach:
            self.limit = self.block_end
        while self.limit < self.block_end and (
            self.spans[self.limit].start < reach or not self.may_break(self.limit)
        ):
            self.limit += 1

    @cython.cfunc
    def sentence(self) -> Index:
        """Read the sentence that starts at `first`, and return the token after it."""
        self.flags[self.first] |= BEGINS_SENTENCE
        self.bracket = 0
        token: Index = self.first
        while (token := self.next_mark(token)) < self.limit:
            character: Character = self.classes[self.spans[token].start]
            if character in "()":
                self.bracket = token if character == "(" and token > self.first else 0
            if not self.is_stop(token, character):
                token += 1
                continue
            after: Index = self.after_closers(token)
            if after == self.limit:
                break  # As in UD, a sentence's last stop is a token even after an abbreviation.
            kind: cython.int = self.kind_before(token)
            if self.ends_label(token, after):
                self.flags[after] |= CONTINUES
                kind = ORDINARY if self.is_opener(after) else kind  # A. The, but A. Smith
            elif not self.by_line and self.ends_sentence(token, after, kind):
                return after
            if kind != ORDINARY:
                self.flags[token] |= flags.ATTACHED
            if kind == OWN:
                self.flags[token - 1] |= PROTECTED
                self.flags[after] |= CONTINUES
            if self.final(after - 1) == ")":
                self.bracket = 0
            token = after
        return self.limit

    @cython.cfunc
    def next_mark(self, token: Index) -> Index:
        """Return the next token that may be a stop or a bracket."""
        while token < self.limit and not (
            _is_mark[min(self.classes[self.spans[token].start], 127)]
            | self.flags[token] & PROTECTED
        ):
            token += 1
        return token

    @cython.cfunc
    def is_stop(self, token: Index, character: Character) -> cython.bint:
        """Whether a token can end a sentence. A URL or an emoticon can do so without a stop."""
        if character in ".!?…。":
            return self.final(token) in ".!?…。" and not self.flags[token] & ASIDE
        if character in "-=*_~" and self.length(token) >= RULER:
            return True
        if character in "hH" and self.flags[token] & (PROTECTED | ASIDE) == PROTECTED:
            return self.text.startswith(("http://", "https://"), self.spans[token].start)
        return character in ":;=^" and self.is_emoticon(token)

    @cython.cfunc
    def is_emoticon(self, token: Index) -> cython.bint:
        is_long: cython.bint = self.length(token) > 1
        return is_long and self.initial(token) in ":;=^" and self.final(token) in "()[]DPp/^"

    @cython.cfunc
    def after_closers(self, token: Index) -> Index:
        """The first token after a stop and the quotes, brackets and notes that go with it."""
        token += 1
        while token < self.limit:
            if self.closes(token):
                token += 1
            elif note := self.note_end(token):
                token = note
            else:
                break
        return token

    @cython.cfunc
    def closes(self, token: Index) -> cython.bint:
        """Whether a token belongs to the stop before it. Spacing shows whether a quote closes."""
        character: Character = self.initial(token)
        if self.flags[token] & ASIDE:
            return self.flags[token] & CONTINUES
        if character in "\"'":
            if self.text[self.spans[token].start] in "“‘" and self.touches(token + 1):
                return not self.initial(token + 1).isalnum() and self.touches(token)
            is_clitic: cython.bint = self.final(token).isalnum()
            return not is_clitic and (self.touches(token) or self.is_spaced(token))
        if character == "»":
            return self.touches(token) or self.is_spaced(token) or self.initial(token + 1) in ",.;)"
        if character in "«*_†²":
            return self.touches(token)
        return character in ")]}）☺⚐" or self.is_emoticon(token)

    @cython.cfunc
    def note_end(self, token: Index) -> Index:
        """Return the token after the citation marks that start here, such as [3] or 5-7, or 0."""
        opener: Character = self.initial(token)
        is_bracketed: cython.bint = opener == "[" or (opener == "(" and self.touches(token))
        is_bare: cython.bint = opener in "0123456789^" and self.touches(token)
        is_bare &= self.final(token - 1) != "。"
        if not is_bracketed and not (is_bare and self.length(token - 1) == 1):
            return 0
        end: Index = token + is_bracketed
        while end < token + LONGEST_NOTE and self.initial(end) in "0123456789,-–^":
            if not is_bracketed and not self.touches(end) and self.initial(end - 1) != ",":
                break
            end += 1
        if not is_bracketed:
            return end if self.final(end - 1).isdigit() and not self.touches(end) else 0
        return self.closed_note_end(token, end)

    @cython.cfunc
    def closed_note_end(self, token: Index, end: Index) -> Index:
        """Return the token after a bracketed note, whose numbers reach up to `end`, or 0."""
        if self.initial(token) == "[" and end == token + 1:  # [...], [a], [citation needed]
            most: Index = 3 if self.touches(token) else self.initial(end) in ".…"
            while end <= token + most and self.initial(end) not in "]¶":
                end += 1
        is_line_label: cython.bint = self.flags[token] & NEW_LINE and self.is_capital(end + 1)
        return end + 1 if self.initial(end) in "])" and not is_line_label else 0

    @cython.cfunc
    def kind_before(self, token: Index) -> cython.int:
        """Return the kind of the word before this stop. Plain cases skip abbreviations.py."""
        if self.initial(token) != "." or self.length(token) > 1 or not self.touches(token):
            return ORDINARY
        last: Character = self.final(token - 1)
        if not last.isalnum() or last == "字" or self.flags[token - 1] & ASIDE:
            return ORDINARY
        lists: cython.int = self.lists_of(token - 1)
        if lists & SURE_TITLE:
            return TITLE
        if not lists & ABBREVIATED and not self.may_be_abbreviated(token - 1):
            return ORDINARY
        first: Index = self.past_asides(self.first)
        is_cased = self.is_capital(first + (self.initial(first) in "\"'(-•"))
        before, after = self.words_before(token - 1), self.words_from(token + 1)
        return self.abbreviations.kind(self.spelling(token - 1), before, after, is_cased)

    @cython.cfunc
    def may_be_abbreviated(self, word: Index) -> cython.bint:
        """Whether an unlisted word could be an abbreviation at all. Few words before a stop can."""
        length: Index = self.length(word)
        position: Index
        for position in range(self.spans[word].start, self.spans[word].end):
            if cython.cast(Character, self.classes[position]) in ".-":
                return True
        if length <= 3 and self.initial(word).isupper() and len(self.spelling(word)) == 1:
            return True
        if length > LONGEST or self.is_opener(word + 2) or self.initial(word + 2) in "\"'":
            return False
        if self.initial(word).isdigit():
            return length <= 2 or self.final(word).isalpha()
        if length == 1:
            return True
        if self.is_capital(word + 2):
            return False
        return self.initial(word - 1).isdigit() or not self.known.is_common(self.spelling(word))

    @cython.cfunc
    def words_before(self, token: Index) -> list[str]:
        """Return the two tokens before this one, apart from markup."""
        words: list[str] = []
        while len(words) < 2:
            token -= 1
            if token < self.first or not self.flags[token] & ASIDE:
                words.insert(0, self.spelling(token))
        return words

    @cython.cfunc
    def words_from(self, token: Index) -> list[str]:
        """Return the next few tokens, apart from markup."""
        words: list[str] = []
        for _ in range(kinds.LOOK_AHEAD):
            token = self.past_asides(token) + 1
            words.append(self.spelling(token - 1))
        return words

    @cython.cfunc
    def ends_label(self, token: Index, after: Index) -> cython.bint:
        """Whether a stop is that of a label: `2.` or, at the start of a line, `Step 2.`"""
        name: Index = token - 1
        if self.initial(token) != "." or label_end(self, name) == 0:
            return False
        is_number: cython.bint = self.initial(name).isdigit()
        if is_number and self.length(name) <= 2 and self.initial(name - 1) in ":*":
            return True
        first: Index = self.past_asides(self.first)
        first = self.past_asides(first + (self.initial(first) in "-–—*+•§(["))
        starts_line: cython.bint = self.flags[self.first] & (BEGINS_BLOCK | NEW_LINE)
        if name == first:
            return starts_line or not is_number or self.length(name) <= 2
        is_named: cython.bint = name == first + 1 + (self.initial(first + 1) == ".")
        if not (is_named and starts_line) or self.flags[after] & NEW_LINE:
            return False
        is_numeral: cython.bint = is_number or not self.spelling(name).strip("IVX")
        return is_numeral and self.is_capital(first) and not self.is_opener(first)

    @cython.cfunc
    def ends_sentence(self, token: Index, after: Index, kind: cython.int) -> cython.bint:
        """Decide a stop from the word before it, and from the token `after` it and its closers."""
        stop: Character = self.initial(token)
        if self.initial(after) in ",;:.!?…。" or kind == TITLE:
            return False
        if stop == "。":
            return True
        if stop in ".…" and token == self.past_asides(self.first):
            return False
        word: Index = self.first_word(after)
        following: Character = self.initial(word)
        if self.bracket and self.is_inserted(self.bracket):
            return False
        if kind != ORDINARY and self.initial(after) == "(" and self.is_inserted(after):
            return False
        if kind == DOUBTFUL:
            return following.isupper() and self.spelling(word).lower() not in self.conventions.times
        if kind != ORDINARY or stop.isalpha():  # an abbreviation or a URL
            return self.is_opener(word)
        return self.ends_after_word(token, after, word)

    @cython.cfunc
    def ends_after_word(self, token: Index, after: Index, word: Index) -> cython.bint:
        """Decide a stop that follows an ordinary word. `word` is the first word after it."""
        stop: Character = self.initial(token)
        following: Character = self.initial(word)
        is_dash: cython.bint = self.initial(after) in "-–—" and not self.flags[after] & NEW_LINE
        if stop in "!?" and is_dash and (following.islower() or self.follows_dash(token)):
            return False
        if self.touches(after) and self.final(after - 1) not in ">␣" and self.initial(after) != "<":
            is_name: cython.bint = stop == "." and self.is_capital(token - 1)  # System.Console
            is_fresh = self.is_opener(word)
            is_fresh |= not is_name and self.known.is_plain(self.spelling(word))
            is_fresh |= stop == "?" and following.islower() and self.lowercase_openers
            return stop in ".!?" and (following == "字" or is_fresh)
        if stop not in ".!?" or self.is_ellipsis(token):
            return following.isupper()
        if stop == ".":
            return self.full_stop_ends(token, after, following)
        return self.exclamation_ends(token, after, word)

    @cython.cfunc
    def first_word(self, token: Index) -> Index:
        """Return the first token from this one on that does not merely open something."""
        token = self.past_asides(token)
        for _ in range(3):
            character: Character = self.initial(token)
            if character in "\"'`«([（*_-–—¿" and not self.is_stop(token, character):
                token = self.past_asides(token + 1)
        return token

    @cython.cfunc
    def full_stop_ends(self, token: Index, after: Index, following: Character) -> cython.bint:
        """Decide a full stop that follows no abbreviation."""
        if following.islower():
            return self.lowercase_openers and after == token + 1
        if self.initial(after).isdigit() and self.touches(token) and not self.lowercase_openers:
            return self.length(token - 1) > 4  # A short word may be an unknown abbreviation.
        return True

    @cython.cfunc
    def exclamation_ends(self, token: Index, after: Index, word: Index) -> cython.bint:
        """Decide a question mark or an exclamation mark."""
        is_lower: cython.bint = self.initial(word).islower()
        if self.bracket and self.initial(after - 1) == ")" and token <= self.bracket + SHORT_ASIDE:
            return self.is_opener(word)
        if after > token + 1:
            if is_lower or not self.is_capital(self.past_asides(after)):
                return not is_lower
            has_speaker = names_speaker(self.words_from(after), self.conventions)
            return not has_speaker or self.is_announced(token)
        if is_lower:
            # A lone mark after a capitalized word belongs to it, as in Yahoo! or Alas!
            is_name: cython.bint = self.initial(token - 1).isupper() and self.spelling(token) == "!"
            is_speech: cython.bint = self.initial(self.first) in "–—"  # — Why? he asked.
            return self.lowercase_openers and not (is_name or is_speech)
        return True

    @cython.cfunc
    def is_announced(self, token: Index) -> cython.bint:
        """Whether the quotation that ends here had its speaker before it: Ann asked, "Why?"."""
        for _ in range(LONGEST_ASIDE):
            token -= 1
            if self.initial(token) in "\"'" and not self.touches(token):
                return self.initial(token - 1) in ",:" or self.initial(token - 1).islower()
        return False

    @cython.cfunc
    def follows_dash(self, token: Index) -> cython.bint:
        """Whether a dash opened a parenthetical remark shortly before this token."""
        is_open: cython.bint = False
        dash: Index
        for dash in range(max(self.first + 1, token - 2 * SHORT_ASIDE - 1), token):
            is_open ^= self.initial(dash) in "–—" or (
                self.initial(dash) == "-" and self.length(dash) > 1
            )
        return is_open

    @cython.cfunc
    def is_inserted(self, bracket: Index) -> cython.bint:
        """Whether this bracket closes soon, and the sentence then plainly goes on."""
        token: Index
        for token in range(bracket + 1, min(self.limit, bracket + LONGEST_ASIDE)):
            if self.initial(token) == ")":
                following: Character = self.initial(self.past_asides(token + 1))
                return following.islower() or following in ",;:."
        return False

    @cython.cfunc
    def is_ellipsis(self, token: Index) -> cython.bint:
        if self.initial(token) != ".":
            return False
        if self.length(token) > 1:
            return self.final(token) == "."
        return self.initial(token - 1) == "." and self.length(token - 1) == 1

    @cython.cfunc
    def is_opener(self, token: Index) -> cython.bint:
        is_short: cython.bint = self.length(token) == 1 or self.initial(token + 2).isdigit()
        if is_short and self.initial(token + 1) == ".":  # A. Li, No. 5
            return False
        return self.initial(token).isupper() and self.lists_of(token) & OPENER
