# mypy: disable-error-code="attr-defined, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: the ways in which a token might be several words.

An analysis cuts a token into a prefix, a core and a suffix. Each affix stands for some words, and
may add letters to the core, which then is the stem: see affixes.py.
"""

from collections.abc import Sequence

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key, KeyTable, mix
from cython.cimports.tagger.text.learned.letters import Entry, Letter, Spelling, letter_of, spell
from numpy.typing import NDArray

from tagger.text.learned.affixes import Affix

Index = cython.typedef(cython.Py_ssize_t)
Trait = cython.typedef(cython.uint)

Traits = cython.struct(
    token=Trait,  # its number in the text
    core_start=Trait,  # in characters from the token's start
    core_end=Trait,
    prefix=Trait,
    suffix=Trait,
    support=Trait,  # how many cores the rarer affix was seen with
    affix_size=Trait,
    suffix_tag=Trait,  # of its first word
    after1=Trait,  # the key of the suffix's first letter
    seen=Trait,  # how often the token was seen with this analysis
    key=Trait,
    shape=Trait,  # of its first letter
    tag=Trait,
    whole=Trait,  # how often it was seen as one word
    split=Trait,  # and as several
    stem=Trait,
    stem_tag=Trait,
    stem_count=Trait,
    stem_casing=Trait,
    size=Trait,  # of the core
    first1=Trait,  # the key of its first letter
    first2=Trait,
    last1=Trait,
    last2=Trait,
    last3=Trait,
    last4=Trait,
    pattern=Trait,  # the affixes, and the core's last two letters if there is a suffix
    root_tag=Trait,  # of the longest known word that it begins with
    root_rest=Trait,  # how many letters follow that
    previous=Trait,  # the key of the token before
    previous_tag=Trait,
    earlier_tag=Trait,
    next=Trait,
    next_tag=Trait,
)
_BLANK = cython.declare(Traits)
TRAITS = tuple(cython.cast(dict, _BLANK))

Rule = cython.struct(
    added=Spelling, plain=Spelling, accent=Key, size=Trait, word=Key, support=Trait
)
Match = cython.struct(rule=Index, edge=Index)

LONGEST_TOKEN = cython.declare(Index, 64)  # characters
MOST_MATCHES = cython.declare(Index, 32)  # of affixes, at one end of a token
SHORTEST_CORE = cython.declare(Index, 2)  # letters, unless the analysis has been seen
# These two are levels of counts, and were chosen on dev splits.
SETTLED = cython.declare(Trait, 2)  # a token seen so often gets no analysis that it never had
WIDE_SUPPORT = cython.declare(Trait, 3)  # an affix with less may leave only a known stem
_NO_ENTRY = cython.declare(Entry)


def analysis_key(token: Key, prefix: Key, suffix: Key) -> Key:
    """The key under which the lexicon counts one analysis of one token."""
    return _analysis_key(token, prefix, suffix)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _analysis_key(token: Key, prefix: Key, suffix: Key) -> Key:
    return mix(mix(token, prefix + 1), suffix)


@cython.cfunc
def _spelling(word: str) -> Spelling:
    return spell(word, 0, len(word))


@cython.final
@cython.cclass
class AffixTable:
    """The prefixes, or the suffixes, by the key of their written form."""

    table: KeyTable
    firsts: cython.int[::1]  # for each written form, one of its affixes
    nexts: cython.int[::1]  # for each affix, another that is written alike, or -1
    storage: bytearray
    rules: cython.pointer[Rule]
    longest: Index

    def __init__(self, affixes: Sequence[Affix]) -> None:
        self.table = KeyTable()
        self.firsts = np.full(len(affixes), -1, np.int32)
        self.nexts = np.full(len(affixes), -1, np.int32)
        self.storage = bytearray(len(affixes) * cython.sizeof(Rule))
        self.rules = cython.cast(cython.pointer[Rule], cython.cast(cython.p_char, self.storage))
        number: Index
        for number, affix in reversed(list(enumerate(affixes))):
            form: Index = self.table.add(_spelling(affix.written).key)
            self.nexts[number], self.firsts[form] = self.firsts[form], number
            rule: cython.pointer[Rule] = self.rules + number
            rule.added, rule.accent = _spelling(affix.added), _spelling(affix.accent).key
            rule.word = _spelling(affix.words[0]).key if affix.words else 0
            rule.plain = _spelling(affix.added.strip("_"))
            rule.size, rule.support = len(affix.written), affix.support
            self.longest = max(self.longest, len(affix.written))

    @cython.cfunc
    @cython.exceptval(check=False)
    def gather(self, key: Key, edge: Index, matches: cython.pointer[Match], count: Index) -> Index:
        """Add the affixes with this key to `count` matches, and return how many there are now."""
        form: Index = self.table.find(key)
        rule: Index = self.firsts[form] if form >= 0 else -1
        while rule >= 0 and count < MOST_MATCHES:
            matches[count] = Match(rule, edge)
            rule, count = self.nexts[rule], count + 1
        return count


def analyses(
    text: str,
    spans: cython.const[cython.longlong][:, ::1],
    offsets: cython.const[cython.longlong][::1],
    prefixes: AffixTable,
    suffixes: AffixTable,
    table: KeyTable,
    entries: cython.const[Entry][::1],
) -> NDArray[np.uint32]:
    """(analyses, len(TRAITS)), for the tokens at `spans`, in sentences that `offsets` bound."""
    finder: _Finder = _Finder.__new__(_Finder)
    finder.text, finder.spans, finder.prefixes, finder.suffixes = text, spans, prefixes, suffixes
    finder.table, finder.entries = table, entries
    finder.rows = np.empty((len(spans) // 8 + 8, len(TRAITS)), np.uint32)
    sentence: Index
    token: Index
    for sentence in range(len(offsets) - 1):
        finder.first, finder.limit = offsets[sentence], offsets[sentence + 1]
        for token in range(finder.first, finder.limit):
            finder.analyse(token)
    return np.asarray(finder.rows)[: finder.count]


@cython.final
@cython.cclass
class _Finder:
    text: str
    spans: cython.const[cython.longlong][:, ::1]
    prefixes: AffixTable
    suffixes: AffixTable
    table: KeyTable
    entries: cython.const[Entry][::1]
    rows: Trait[:, ::1]
    count: Index
    first: Index  # the first token of the sentence at hand
    limit: Index
    # The token at hand, with each accent added to its letter.
    key: Key
    size: Index
    letters: Letter[64]
    positions: Trait[65]
    shared: Traits  # what all its analyses have in common

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def entry(self, key: Key) -> Entry:
        number: Index = self.table.find(key)
        return self.entries[number] if number >= 0 else _NO_ENTRY

    @cython.cfunc
    def token_key(self, token: Index) -> Key:
        if not self.first <= token < self.limit:
            return 0
        return spell(self.text, self.spans[token, 0], self.spans[token, 1]).key

    @cython.cfunc
    def analyse(self, token: Index) -> cython.void:
        """Add a row for each pair of a prefix and a suffix that the token may have."""
        self.key = self.token_key(token)
        entry: Entry = self.entry(self.key)
        if (entry.whole >= SETTLED and not entry.split) or not self.read(token):
            return
        self.shared = _BLANK
        self.shared.token, self.shared.key, self.shared.tag = token, self.key >> 32, entry.tag
        self.shared.whole, self.shared.split = entry.whole, entry.split
        self.shared.shape = self.letters[0].shape

        heads = cython.declare(Match[32])
        tails = cython.declare(Match[32])
        head_count: Index = 0
        tail_count: Index = 0
        length: Index
        for length in range(min(self.prefixes.longest, self.size) + 1):
            head_count = self.prefixes.gather(self.part(0, length, 0), length, heads, head_count)
        for length in range(min(self.suffixes.longest, self.size) + 1):
            edge: Index = self.size - length
            tail_count = self.suffixes.gather(
                self.part(edge, self.size, 0), edge, tails, tail_count
            )
        before: Index = self.count
        head: Index
        tail: Index
        for head in range(head_count):
            for tail in range(tail_count):
                if heads[head].edge <= tails[tail].edge:
                    self.consider(heads[head], tails[tail])
        if self.count > before:
            self.add_context(token, before)

    @cython.cfunc
    def read(self, token: Index) -> cython.bint:
        """Take in the letters of a token, if it is short enough and has no white space."""
        start: Index = self.spans[token, 0]
        length: Index = self.spans[token, 1] - start
        if length > LONGEST_TOKEN:
            return False
        self.size = 0
        position: Index
        for position in range(length):
            character: cython.Py_UCS4 = self.text[start + position]
            letter: cython.pointer[Letter] = letter_of(character)
            if character.isspace():
                return False
            # A joint can lie between a consonant and its vowel sign, as it does in Tamil.
            is_joint: cython.bint = (
                letter.is_vowel_sign and self.size and not self.letters[self.size - 1].is_vowel_sign
            )
            if letter.spelling.scale == 1 and self.size and not is_joint:
                self.letters[self.size - 1].spelling.key += letter.spelling.key
                self.letters[self.size - 1].accents += letter.accents
            else:
                self.letters[self.size], self.positions[self.size] = letter[0], position
                self.size += 1
        self.positions[self.size] = length
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def part(self, start: Index, end: Index, key: Key, accent: Key = 0) -> Key:
        """Extend a key by some of the token's letters, leaving out one kind of accent."""
        position: Index
        for position in range(start, end):
            letter: cython.pointer[Letter] = self.letters + position
            key = key * letter.spelling.scale + letter.spelling.key
            if letter.accents == accent:
                key -= accent
        return key

    @cython.cfunc
    def consider(self, head: Match, tail: Match) -> cython.void:
        """Add a row for this analysis, if it has been seen or its affixes go with any core."""
        prefix: cython.pointer[Rule] = self.prefixes.rules + head.rule
        suffix: cython.pointer[Rule] = self.suffixes.rules + tail.rule
        if not (prefix.word or suffix.word):
            return
        start: Index = head.edge
        end: Index = tail.edge
        support: Trait = min(prefix.support, suffix.support)
        seen: Trait = 0
        if self.shared.split:
            seen = self.entry(_analysis_key(self.key, head.rule, tail.rule)).split
        is_open: cython.bint = self.shared.split < SETTLED and end - start >= SHORTEST_CORE
        if not seen and not (support and is_open):
            return
        stem: Key = self.part(start, end, prefix.added.key, suffix.accent)
        if suffix.accent and stem == self.part(start, end, prefix.added.key):
            return
        plain: Key = stem * suffix.plain.scale + suffix.plain.key
        stem = stem * suffix.added.scale + suffix.added.key
        entry: Entry = self.entry(stem)
        if not entry.word:  # Hebrew treebanks write `_` after a stem that has a suffix.
            entry = self.entry(plain)
        if not (seen or entry.word or support >= WIDE_SUPPORT):
            return

        if self.count == self.rows.shape[0]:
            self.rows = np.concatenate([self.rows, self.rows])
        row: cython.pointer[Traits] = self.row(self.count)
        self.count += 1
        row[0] = self.shared
        row.core_start, row.core_end = self.positions[start], self.positions[end]
        row.prefix, row.suffix, row.support, row.seen = head.rule, tail.rule, support, seen
        row.affix_size = prefix.size + suffix.size
        row.suffix_tag = self.entry(suffix.word).tag
        row.after1 = self.part(end, min(end + 1, self.size), 0) >> 32
        row.stem, row.stem_tag = stem >> 32, entry.tag
        row.stem_count, row.stem_casing = entry.word, entry.casing
        self.describe_core(start, end, row)
        row.pattern = _analysis_key(row.last2 if tail.rule else 0, head.rule, tail.rule) >> 32

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def row(self, number: Index) -> cython.pointer[Traits]:
        return cython.cast(cython.pointer[Traits], cython.address(self.rows[number, 0]))

    @cython.cfunc
    @cython.exceptval(check=False)
    def describe_core(self, start: Index, end: Index, row: cython.pointer[Traits]) -> cython.void:
        row.size = min(end - start, 8)
        row.first1 = self.part(start, min(start + 1, end), 0) >> 32
        row.first2 = self.part(start, min(start + 2, end), 0) >> 32
        row.last1 = self.part(max(end - 1, start), end, 0) >> 32
        row.last2 = self.part(max(end - 2, start), end, 0) >> 32
        row.last3 = self.part(max(end - 3, start), end, 0) >> 32
        row.last4 = self.part(max(end - 4, start), end, 0) >> 32
        root_end: Index
        for root_end in range(end - 1, start + SHORTEST_CORE, -1):
            entry: Entry = self.entry(self.part(start, root_end, 0))
            if entry.word:
                row.root_tag, row.root_rest = entry.tag, min(end - root_end, 5)
                break

    @cython.cfunc
    def add_context(self, token: Index, first_row: Index) -> cython.void:
        previous: Key = self.token_key(token - 1)
        following: Key = self.token_key(token + 1)
        earlier_tag: Trait = self.entry(self.token_key(token - 2)).tag
        number: Index
        for number in range(first_row, self.count):
            row: cython.pointer[Traits] = self.row(number)
            row.previous, row.previous_tag = previous >> 32, self.entry(previous).tag
            row.next, row.next_tag = following >> 32, self.entry(following).tag
            row.earlier_tag = earlier_tag
