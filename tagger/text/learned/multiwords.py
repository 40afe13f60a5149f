# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: find the ways in which each token might be several words, and choose among them.

A *split* cuts a token into a prefix, a core and a suffix, as affixes.py shows. Each split that the
affixes allow is an example for the classifier, and the best one wins if its score is above 0.
"""

import unicodedata
from collections.abc import Sequence
from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key, KeyTable, lasting_key, mix
from cython.cimports.tagger.lattice.trellis import address
from cython.cimports.tagger.text.learned.classifier import Classifier
from cython.cimports.tagger.text.learned.letters import Count, Letter, Spelling, letter_of, spell
from cython.cimports.tagger.words.dictionary import (
    LONGEST_WORD,
    MOST_ANALYSES,
    Analysis,
    Dictionary,
    read_characters,
)

from tagger.text import flags as bits
from tagger.text.learned.affixes import Affix, Expansion, expand, without_accent
from tagger.text.rules import Segmentation

Index = cython.typedef(cython.Py_ssize_t)
Attribute = cython.typedef(cython.uint)

# Saved templates name these attributes. Every count is a level, as in counts.py.
Split = cython.struct(
    token=Attribute,  # the token's number in the text
    prefix=Attribute,  # the affixes' numbers
    suffix=Attribute,
    support=Attribute,  # how many cores the rarer affix was seen with
    suffix_tag=Attribute,  # the tag of the suffix's first word
    after1=Attribute,  # the key of the suffix's first letter
    seen=Attribute,  # how often the token was seen with this split
    key=Attribute,
    shape=Attribute,  # the shape of the token's first letter
    tag=Attribute,
    whole=Attribute,  # how often the token was seen as one word
    split=Attribute,  # how often it was seen as several
    stem=Attribute,
    stem_tag=Attribute,
    stem_count=Attribute,
    stem_casing=Attribute,
    size=Attribute,  # the core's letters, up to 8
    first1=Attribute,  # the keys of the core's first and last few letters
    first2=Attribute,
    last1=Attribute,
    last2=Attribute,
    last3=Attribute,
    last4=Attribute,
    pattern=Attribute,  # the affixes, with the core's last two letters if there is a suffix
    root_tag=Attribute,  # the tag of the longest known word that the core begins with
    root_rest=Attribute,  # how many letters follow that word
    previous=Attribute,  # the keys and tags of the tokens nearby
    previous_tag=Attribute,
    earlier_tag=Attribute,
    next=Attribute,
    next_tag=Attribute,
    token_entry=Attribute,  # the token's kind of entry in the dictionary
    stem_entry=Attribute,
    same_lemma=Attribute,  # whether it gives the token and the stem one lemma
)
_BLANK = cython.declare(Split)
SPLIT = np.dtype([(name, np.uint32) for name in cython.cast(dict, _BLANK)])

# This holds an Affix as numbers. `next` is another affix that is written alike, or -1.
AffixKeys = cython.struct(
    added=Spelling, plain=Spelling, accent=Key, word=Key, size=Index, support=Index, next=Index
)
Match = cython.struct(affix=Index, edge=Index)  # `edge` is the letter at which it meets the core.

BEGINS_SENTENCE = cython.declare(cython.int, bits.BEGINS_SENTENCE)
PROTECTED = cython.declare(cython.int, bits.PROTECTED)
LONGEST_TOKEN = cython.declare(Index, 64)  # characters
MOST_MATCHES = cython.declare(Index, 32)  # affixes at one end of a token
SHORTEST_CORE = cython.declare(Index, 2)  # letters, unless the split has been seen
# These two are levels of counts, and were chosen on dev splits.
SETTLED = cython.declare(Index, 2)  # A token seen this often gets no split that it never had.
WIDE_SUPPORT = cython.declare(Index, 3)  # An affix with less support must leave a known stem.
_UNKNOWN = cython.declare(Count)
# These are the kinds of entry that the dictionary can have for a word.
ABSENT = cython.declare(Attribute, 0)
FORM = cython.declare(Attribute, 1)
LEMMA = cython.declare(Attribute, 2)


@cython.ccall
def split_key(token: Key, prefix: Key, suffix: Key) -> Key:
    """Return the key under which one split of one token is counted."""
    return mix(mix(token, prefix + 1), suffix)


@cython.cfunc
def _spelling(word: str) -> Spelling:
    return spell(word, 0, len(word))


@cython.final
@cython.cclass
class AffixTable:
    """The prefixes, or the suffixes, by the key of their written form."""

    affixes = cython.declare(list, visibility="readonly")
    table: KeyTable
    firsts: cython.int[::1]  # For each written form, this is one of its affixes.
    memory: bytearray
    keys: cython.pointer[AffixKeys]
    longest: Index

    def __init__(self, affixes: Sequence[Affix]) -> None:
        self.affixes, self.table = list(affixes), KeyTable()
        self.firsts = np.full(len(affixes), -1, np.int32)
        self.memory = bytearray(len(affixes) * cython.sizeof(AffixKeys))
        self.keys = cython.cast(cython.pointer[AffixKeys], address(self.memory))
        number: Index
        for number, affix in reversed(list(enumerate(affixes))):
            form: Index = self.table.add(_spelling(affix.written).key)
            keys: cython.pointer[AffixKeys] = self.keys + number
            keys.next, self.firsts[form] = self.firsts[form], number
            keys.added, keys.plain = _spelling(affix.added), _spelling(affix.added.strip("_"))
            keys.accent, keys.size = _spelling(affix.accent).key, len(affix.written)
            keys.word, keys.support = _spelling("".join(affix.words[:1])).key, affix.support
            self.longest = max(self.longest, keys.size)

    @cython.cfunc
    @cython.exceptval(check=False)
    def gather(self, key: Key, edge: Index, matches: cython.pointer[Match], count: Index) -> Index:
        """Add the affixes with this key to `count` matches, and return how many there are now."""
        form: Index = self.table.find(key)
        affix: Index = self.firsts[form] if form >= 0 else -1
        while affix >= 0 and count < MOST_MATCHES:
            matches[count] = Match(affix, edge)
            affix, count = self.keys[affix].next, count + 1
        return count


def find_multiwords(
    text: str, tokens: Segmentation, model: Any, counts: Any
) -> list[tuple[int, Expansion]]:
    """Return the number and the words of each multiword token. `model` is a `Multiwords`."""
    finder: _Finder = _Finder.__new__(_Finder)
    finder.prefixes, finder.suffixes, finder.classifier, finder.sure = model[:4]
    finder.priors, finder.dictionary = model.priors, model.dictionary
    finder.text, finder.table, finder.count = text, counts.table, len(tokens.flags)
    finder.counts = cython.cast(cython.pointer[Count], address(counts.rows))
    finder.spans = cython.cast(cython.p_longlong, address(tokens.spans))
    finder.flags = cython.cast(cython.p_uchar, address(tokens.flags))
    found = []
    token: Index
    for token in range(finder.count):
        if not finder.flags[token] & PROTECTED and finder.choose(token):
            found.append((token, expand(*finder.arguments(token, finder.head, finder.tail))))
    return found


@cython.final
@cython.cclass
class _Finder:
    """One pass over the tokens of a text."""

    text: str
    spans: cython.p_longlong
    flags: cython.p_uchar
    count: Index
    prefixes: AffixTable
    suffixes: AffixTable
    classifier: Classifier
    sure: KeyTable
    priors: Any
    dictionary: Dictionary
    table: KeyTable
    counts: cython.pointer[Count]
    # The rest describe the current token. Each accent is added to its letter.
    key: Key
    size: Index
    letters: Letter[64]
    positions: Index[65]
    row: Split
    is_looked_up: cython.bint  # The next two have been read from the dictionary.
    token_entry: Attribute
    token_lemma: Key
    splits: Index  # how many of its splits have been scored
    best: cython.double
    head: Match  # the affixes of the best split
    tail: Match

    @cython.cfunc
    @cython.exceptval(check=False)
    def count_of(self, key: Key) -> Count:
        number: Index = self.table.find(key)
        return self.counts[number] if number >= 0 else _UNKNOWN

    @cython.cfunc
    def key_near(self, token: Index, distance: Index) -> Key:
        """Return the key of a token near this one, or 0 if the sentence does not reach so far."""
        other: Index
        for other in range(min(token, token + distance) + 1, max(token, token + distance) + 1):
            if not 0 < other < self.count or self.flags[other] & BEGINS_SENTENCE:
                return 0
        other = token + distance
        return spell(self.text, self.spans[2 * other], self.spans[2 * other + 1]).key

    @cython.cfunc
    def choose(self, token: Index) -> cython.bint:
        """Score each pair of affixes that a token may have, and return whether one is chosen."""
        self.key = self.key_near(token, 0)
        seen: Count = self.count_of(self.key)
        if (seen.whole >= SETTLED and not seen.split) or not self.read(token):
            return False
        self.row.token, self.row.key, self.row.tag = token, self.key >> 32, seen.tag
        self.row.whole, self.row.split = seen.whole, seen.split
        self.row.shape, self.splits, self.best = ord(self.letters[0].shape), 0, 0
        self.is_looked_up = False

        heads = cython.declare(Match[32])
        tails = cython.declare(Match[32])
        head_count: Index = 0
        tail_count: Index = 0
        edge: Index
        for edge in range(min(self.prefixes.longest, self.size) + 1):
            head_count = self.prefixes.gather(self.part(0, edge), edge, heads, head_count)
        for edge in range(self.size, max(self.size - self.suffixes.longest, 0) - 1, -1):
            tail_count = self.suffixes.gather(self.part(edge, self.size), edge, tails, tail_count)
        head: Index
        tail: Index
        for head in range(head_count):
            for tail in range(tail_count):
                if heads[head].edge <= tails[tail].edge:
                    self.consider(heads[head], tails[tail])
        return self.best > 0

    @cython.cfunc
    def read(self, token: Index) -> cython.bint:
        """Take in the letters of a token, if it is short enough and has no white space."""
        start: Index = self.spans[2 * token]
        length: Index = self.spans[2 * token + 1] - start
        if length > LONGEST_TOKEN:
            return False
        self.size = 0
        position: Index
        for position in range(length):
            character: cython.Py_UCS4 = self.text[start + position]
            if character.isspace():
                return False
            letter: cython.pointer[Letter] = letter_of(character)
            last: cython.pointer[Letter] = self.letters + max(self.size - 1, 0)
            # Two words can meet between a consonant and its vowel sign, as they do in Tamil.
            is_joint: cython.bint = letter.is_vowel_sign and not last.is_vowel_sign
            if letter.spelling.scale == 1 and self.size and not is_joint:
                last.spelling.key += letter.spelling.key
                last.accents += letter.accents
            else:
                self.letters[self.size], self.positions[self.size] = letter[0], position
                self.size += 1
        self.positions[self.size] = length
        return self.size > 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def part(self, start: Index, end: Index, key: Key = 0, accent: Key = 0) -> Key:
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
        """Score this split, if it has been seen or its affixes combine with new cores."""
        prefix: cython.pointer[AffixKeys] = self.prefixes.keys + head.affix
        suffix: cython.pointer[AffixKeys] = self.suffixes.keys + tail.affix
        if not (prefix.word or suffix.word):
            return
        row: cython.pointer[Split] = cython.address(self.row)
        row.prefix, row.suffix = head.affix, tail.affix
        row.support = min(prefix.support, suffix.support)
        row.seen = row.split and self.count_of(split_key(self.key, head.affix, tail.affix)).split
        is_open: cython.bint = row.split < SETTLED and tail.edge - head.edge >= SHORTEST_CORE
        if not row.seen and not (row.support and is_open):
            return
        core: Key = self.part(head.edge, tail.edge, prefix.added.key, suffix.accent)
        if suffix.accent and core == self.part(head.edge, tail.edge, prefix.added.key):
            return
        stem_key: Key = core * suffix.added.scale + suffix.added.key
        stem: Count = self.count_of(stem_key)
        if not stem.word:  # Hebrew treebanks write `_` after a stem only when it has a suffix.
            stem = self.count_of(core * suffix.plain.scale + suffix.plain.key)
        is_supported: cython.bint = row.seen or stem.word or row.support >= WIDE_SUPPORT
        # A look-up is slow, so the dictionary vouches only for plain clitics on a new token.
        is_plain: cython.bint = not (head.affix or suffix.added.key)
        if not is_supported and (row.whole or row.split or not is_plain):
            return
        row.token_entry = row.stem_entry = row.same_lemma = 0
        if self.dictionary is not None and row.split < SETTLED:
            self.consult_dictionary(head, tail)
        if not (is_supported or self.dictionary_agrees()):
            return

        row.stem, row.stem_tag = stem_key >> 32, stem.tag
        row.stem_count, row.stem_casing = stem.word, stem.casing
        row.suffix_tag = self.count_of(suffix.word).tag
        self.describe_core(head.edge, tail.edge)
        if not self.splits:
            self.describe_context(row.token)
        score: cython.double = self.prior(prefix.size + suffix.size)
        self.classifier.score(row, 0, 0, not self.splits, cython.address(score))
        self.splits += 1
        if score > self.best:
            self.best, self.head, self.tail = score, head, tail

    @cython.cfunc
    def arguments(self, token: Index, head: Match, tail: Match) -> tuple[Any, ...]:
        """Return a split as `affixes.expand` takes it."""
        form = self.text[self.spans[2 * token] : self.spans[2 * token + 1]]
        prefix, suffix = self.prefixes.affixes[head.affix], self.suffixes.affixes[tail.affix]
        return form, self.positions[head.edge], self.positions[tail.edge], prefix, suffix

    @cython.cfunc
    def consult_dictionary(self, head: Match, tail: Match) -> cython.void:
        """Fill in what the dictionary says of the token, and of the stem that this split leaves."""
        first: Index = self.spans[2 * self.row.token]
        prefix, suffix = self.prefixes.affixes[head.affix], self.suffixes.affixes[tail.affix]
        stem: str = self.text[first + self.positions[head.edge] : first + self.positions[tail.edge]]
        stem_lemma: Key = 0
        if not self.is_looked_up:
            form: str = self.text[first : first + self.positions[self.size]]
            self.token_entry = self.entry(form, cython.address(self.token_lemma))
            self.is_looked_up = True
        self.row.token_entry = self.token_entry
        if self.suffixes.keys[tail.affix].accent:
            stem = without_accent(stem, suffix.accent)
        if self.prefixes.keys[head.affix].added.key or self.suffixes.keys[tail.affix].added.key:
            stem = (prefix.added + stem + suffix.added).strip("_")
        self.row.stem_entry = self.entry(stem, cython.address(stem_lemma))
        self.row.same_lemma = (
            self.token_entry and self.row.stem_entry and stem_lemma == self.token_lemma
        )

    @cython.cfunc
    @cython.exceptval(check=False)
    def dictionary_agrees(self) -> cython.bint:
        """Whether the dictionary has the stem, and lacks the token or has it as the stem's form."""
        is_form: cython.bint = self.row.same_lemma and self.row.token_entry == FORM
        return self.row.stem_entry != ABSENT and (self.row.token_entry == ABSENT or is_form)

    @cython.cfunc
    def entry(self, word: str, lemma: cython.pointer[Key]) -> Attribute:
        """Look a word up in small letters. Return the kind of its entry, and give its lemma."""
        characters = cython.declare(cython.Py_UCS4[LONGEST_WORD])
        found = cython.declare(Analysis[MOST_ANALYSES])
        word = unicodedata.normalize("NFC", word).lower()
        length: cython.int = read_characters(word, characters)
        if not (length and self.dictionary.analyse(characters, length, found)):
            return ABSENT
        lemma[0] = found[0].lemma_key
        return LEMMA if lemma[0] == lasting_key(word) else FORM

    @cython.cfunc
    def prior(self, affix_size: Index) -> cython.double:
        """Return a split's log odds before the classifier adds to them. `PRIORS` has the values."""
        usual, known_stem, likely, unlikely, long_affix = self.priors
        if self.row.seen:
            return usual if self.row.seen >= max(self.row.whole, self.row.split) else -usual
        if self.row.whole or self.row.split:
            return unlikely
        if self.row.stem_count and (self.row.support > 1 or affix_size >= long_affix):
            return known_stem
        is_likely: cython.bint = self.dictionary_agrees() or self.sure.find(self.row.pattern) >= 0
        return likely if is_likely else unlikely

    @cython.cfunc
    def describe_core(self, start: Index, end: Index) -> cython.void:
        """Fill in the attributes of the core, which is the letters from `start` up to `end`."""
        row: cython.pointer[Split] = cython.address(self.row)
        row.size, row.root_tag, row.root_rest = min(end - start, 8), 0, 0
        row.after1 = self.part(end, min(end + 1, self.size)) >> 32
        row.first1 = self.part(start, min(start + 1, end)) >> 32
        row.first2 = self.part(start, min(start + 2, end)) >> 32
        row.last1 = self.part(max(end - 1, start), end) >> 32
        row.last2 = self.part(max(end - 2, start), end) >> 32
        row.last3 = self.part(max(end - 3, start), end) >> 32
        row.last4 = self.part(max(end - 4, start), end) >> 32
        row.pattern = split_key(row.last2 if row.suffix else 0, row.prefix, row.suffix) >> 32
        root_end: Index
        for root_end in range(end - 1, start + SHORTEST_CORE, -1):
            root: Count = self.count_of(self.part(start, root_end))
            if root.word:
                row.root_tag, row.root_rest = root.tag, min(end - root_end, 5)
                break

    @cython.cfunc
    def describe_context(self, token: Index) -> cython.void:
        """Fill in the attributes of the neighbouring tokens, which all splits share."""
        previous: Key = self.key_near(token, -1)
        following: Key = self.key_near(token, 1)
        self.row.previous, self.row.previous_tag = previous >> 32, self.count_of(previous).tag
        self.row.next, self.row.next_tag = following >> 32, self.count_of(following).tag
        self.row.earlier_tag = self.count_of(self.key_near(token, -2)).tag
