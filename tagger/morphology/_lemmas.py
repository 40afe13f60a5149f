# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: rank the lemmas that a word might have, first by their letters and then by their case.

Saved weights depend on the exact keys of the features here, so a change needs a new version.
The number that each feature is given only sets it apart from the others.
"""

from typing import Any

import cython
from cython.cimports.tagger.hashing import Key, KeyTable, lasting_key, mix
from cython.cimports.tagger.morphology._weights import (
    MOST_FEATURES,
    Features,
    Ranking,
    Weights,
    note,
    shape_of,
)

from tagger.morphology.words import is_address

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)

LONGEST_WORD = 100  # anything longer is an address or the like, and is its own lemma

# The ways to know a lemma: its letters with any tag, its exact case, the lexicon, its last letters.
ANY_TAG = cython.declare(Key, 1)
EXACTLY = cython.declare(Key, 2)
LISTED = cython.declare(Key, 3)
ENDING = cython.declare(Key, 4)
SAME_TAGS = cython.declare(Key, 0b1100)  # the bits of closeness of an entry with both tags right
SAME_TAG = cython.declare(Key, 0b101110)
# How a candidate came about.
UNCHANGED = cython.declare(Key, 0)
CUT = cython.declare(Key, 1)
CHANGED = cython.declare(Key, 2)
LOOKED_UP = cython.declare(Key, 3)


@cython.ccall
def folded(word: str) -> str:
    """Lower case, of the same length: İ is the one letter that `lower` makes two of."""
    return word.replace("İ", "i").lower()


@cython.ccall
def label_keys(tag: str, fine: str, feats: str) -> tuple[Key, Key, Key]:
    """The keys of a tag, of both tags, and of those with the features."""
    first: Key = lasting_key(tag)
    second: Key = mix(first, lasting_key(fine))
    return first, second, mix(second, lasting_key(feats))


def lemma_keys(lemma: str, tag: str, is_listed: bool) -> list[int]:
    """What a lemma is known under, from the corpus or else from the lexicon."""
    lower: str = folded(lemma)
    letters: Key = _backwards(lower)
    tagged: Key = lasting_key(tag)
    keys = [
        mix(_key(lower, len(lower) - size, len(lower)), tagged + ENDING)
        for size in range(3, min(len(lower), 4) + 1)
    ]
    if is_listed:
        return [*keys, mix(letters, tagged + LISTED)]
    return [*keys, mix(letters, tagged), mix(letters, ANY_TAG), mix(lasting_key(lemma), EXACTLY)]


def unsettled(records: list[Any]) -> list[int]:
    """The places of the records that are not yet lemmas."""
    return [at for at in range(len(records)) if type(records[at]) is not str]


@cython.final
@cython.cclass
class Ranker:
    """A dictionary and edits, arranged for looking up, and the weights that choose among them."""

    weights: Weights
    forms: KeyTable
    bounds: cython.const[cython.longlong][::1]
    spellings: cython.const[Key][::1]
    labels: cython.const[Int][::1]
    label_keys: cython.const[Key][:, ::1]
    lemma_numbers: cython.const[Int][::1]
    lemmas: list[str]
    known: KeyTable
    counts: cython.const[cython.uchar][::1]
    steady: KeyTable
    endings: dict[str, Any]
    changes: dict[str, Any]

    def __init__(self, weights: Weights, dictionary: Any, edits: Any) -> None:
        self.weights, self.endings, self.changes = weights, {}, {}
        self.forms, self.bounds = KeyTable(dictionary.forms), dictionary.bounds
        self.spellings, self.labels = dictionary.spellings, dictionary.labels
        self.label_keys, self.lemma_numbers = dictionary.label_keys, dictionary.lemma_numbers
        self.lemmas = dictionary.lemmas
        self.known, self.counts = KeyTable(dictionary.known), dictionary.counts
        # In the first version, all pairs of equal tags had the key 0, which so means nothing.
        self.steady = KeyTable(dictionary.steady[dictionary.steady != 0])
        for ending in edits.endings:
            self.endings.setdefault(ending.tag, {}).setdefault(ending.start[:1], []).append(ending)
        for tag, old, new, is_inner in edits.changes:
            self.changes.setdefault(tag, []).append((old, new, is_inner))

    def knows(self, word: str) -> bool:
        """Whether the dictionary has this form, in any case."""
        return self.forms.find(lasting_key(folded(word))) >= 0

    def lemma(self, word: str, tag: str, fine: str, feats: str) -> str:
        """The dictionary's lemma for just this word and label, or else the best candidate."""
        query: Query = Query(self, word, tag, fine, feats)
        if query.exact is not None or len(word) > LONGEST_WORD or is_address(word):
            return query.exact or word
        query.ranking = Ranking(self.weights)
        letters = query.evident_letters()
        if letters is None:
            query.offer_letters()
            letters = query.ranking.take_best()
        elif word == letters and not query.others:
            return word
        query.offer_cases(letters)
        return query.ranking.take_best()

    def learn(self, entries: list[Any], blind: list[bool]) -> None:
        """Learn from entries of the dictionary, each as if it were not there.

        The `blind` ones go by spelling alone, which would otherwise be learnt too little.
        """
        ranking: Ranking = Ranking(self.weights, learning=True)
        for (word, tag, fine, feats, lemma), is_blind in zip(entries, blind, strict=True):
            if len(word) <= LONGEST_WORD:
                query: Query = Query(self, word, tag, fine, feats)
                query.ranking, query.is_blind = ranking, is_blind and not query.others
                for key in lemma_keys(lemma, tag, False):
                    note(cython.address(query.hidden), key)
                query.offer_letters()
                ranking.correct(folded(lemma))
                query.offer_cases(folded(lemma))
                ranking.correct(lemma)


@cython.final
@cython.cclass
class Query:
    """One word with its label, whose candidates are described and offered to a ranking."""

    ranker: Ranker
    ranking: Ranking
    word: str
    lower: str
    tag_name: str
    feats: str
    tag: Key
    fine: Key
    label: Key
    shape: Key
    values: Features
    exact: str
    others: list[tuple[str, str, int]]  # the form's other lemmas: folded, as written, how close
    hidden: Features  # the keys of the entry that is being learnt from
    is_blind: cython.bint
    has_exception: cython.bint  # in the lexicon, with this tag
    features: Features  # of the candidate at hand

    def __init__(self, ranker: Ranker, word: str, tag: str, fine: str, feats: str) -> None:
        self.ranker, self.word, self.lower, self.others = ranker, word, folded(word), []
        self.tag_name, self.feats, self.shape = tag, feats, shape_of(word)
        self.tag, self.fine, self.label = label_keys(tag, fine, feats)
        form: Int = ranker.forms.find(lasting_key(self.lower))
        if form < 0:
            return
        entry: Index
        for entry in range(ranker.bounds[form], ranker.bounds[form + 1]):
            lemma: str = ranker.lemmas[ranker.lemma_numbers[entry]]
            keys: cython.pointer[cython.const[Key]] = cython.address(
                ranker.label_keys[ranker.labels[entry], 0]
            )
            shared: Int = (keys[0] == self.tag) + (keys[1] == self.fine) + (keys[2] == self.label)
            if shared == 3 and ranker.spellings[entry] == lasting_key(word):
                self.exact = lemma
            else:  # a bit for each degree of likeness, and two more for the lexicon's exceptions
                bit: Int = shared if ranker.spellings[entry] else 4 + (shared > 0)
                self.others.append((folded(lemma), lemma, 1 << bit))
                self.has_exception |= bit == 5
        if self.has_exception:  # The lemmas that the form has with other tags then say nothing.
            self.others = [other for other in self.others if other[2] & SAME_TAG]

    @cython.cfunc
    def evident_letters(self) -> str | None:
        """The lemma in lower case, if it needs no ranking; otherwise None."""
        if not self.others:
            return self.lower if self.ranker.steady.find(self.fine) >= 0 else None
        letters: str = self.others[0][0]
        bits: Key = 0
        for other in self.others:
            if other[0] != letters:
                return None
            bits |= other[2]
        if letters == self.lower and self.ranker.steady.find(self.fine) >= 0:
            return letters
        return letters if bits & SAME_TAGS else None

    @cython.cfunc
    def offer_letters(self) -> cython.void:
        """Offer every lemma that edits make of the word, and those that the form has had."""
        word: str = self.lower
        for pair in self.feats.split("|"):
            note(cython.address(self.values), lasting_key(pair))
        self.offer_cuts(word, 1, 0, 0)
        old: str
        new: str
        for old, new, is_inner in self.ranker.changes.get(self.tag_name, ()):
            at: Index = word.rfind(old, 1, -1) if is_inner else word.find(old, 0, len(old))
            after: Index = at + len(old)
            if at >= 0 and after < len(word):
                change: Key = mix(lasting_key(old), lasting_key(new) + is_inner)
                changed: str = word[:at] + new + word[after:]
                self.offer_cuts(changed, at + len(new) + 1, change, _key(word, after, after + 2))
        offered = [word]
        for lemma, _, _ in self.others:
            if lemma not in offered:
                offered.append(lemma)
                self.add(40, self.fine, 0)
                self.offer(lemma, LOOKED_UP)

    @cython.cfunc
    def offer_cuts(self, word: str, shortest: Index, change: Key, following: Key) -> cython.void:
        """`word` has had a `change`, or 0 for none, before the letters that `following` keys."""
        endings: dict[str, Any] = self.ranker.endings.get(self.tag_name) or {}
        self.offer_edit(word, len(word), "", change, following)
        cut: Index
        for cut in range(len(word), shortest - 1, -1):
            for _, start, addition, longest, stem, after in endings.get(word[cut : cut + 1], ()):
                fits = cut >= stem and len(word) - cut <= longest
                if fits and word.startswith(start, cut) and word.endswith(after, 0, cut):
                    self.offer_edit(word, cut, addition, change, following)

    @cython.cfunc
    def offer_edit(
        self, word: str, cut: Index, addition: str, change: Key, following: Key
    ) -> cython.void:
        removed: Index = len(word) - cut
        added: Key = lasting_key(addition)
        edit: Key = mix(added, _key(word, cut, len(word)))
        self.add(20, 0, edit)
        self.add(21, self.tag, edit)
        self.add(22, self.fine, edit)
        self.add(23, self.label, edit)
        self.add(24, self.tag + self.shape, edit)
        self.add(25, self.label, removed)
        self.add(26, self.tag + self.shape, removed > 0)
        size: Index
        for size in range(1, 5):
            kept: Key = _key(word, cut - size, cut) + size
            self.add(27, edit + self.tag, kept)
            self.add(28, edit, kept)
            self.add(29, added + self.tag + size, _key(word, cut, cut + size))
            if size < 3:
                self.add(30, added + self.tag + kept, _key(word, cut, cut + 2))
        if removed and word[cut] == word[cut - 1]:  # a doubled letter, whichever it is
            self.add(31, added + self.tag, _key(word, cut + 1, len(word)))
        number: Index
        for number in range(min(self.values.count, 12)):
            self.add(32, self.values.keys[number], edit)
            self.add(33, self.values.keys[number], removed)
            if change:
                self.add(34, self.values.keys[number], change)
        if change:
            self.add(35, self.tag, change)
            self.add(36, self.fine, change)
            self.add(37, edit, change)
            self.add(38, following, change)
            self.add(39, self.shape, change)
        kind: Key = CHANGED if change else CUT if removed or addition else UNCHANGED
        self.offer(word[:cut] + addition, kind)

    @cython.cfunc
    def offer(self, lemma: str, kind: Key) -> cython.void:
        """Add how much the result looks like a lemma, and how well it is known."""
        key: Key = 1
        size: Index
        for size in range(1, min(len(lemma), 4) + 1):
            key = mix(key, ord(lemma[len(lemma) - size]))
            self.add(1, self.tag, key)
            if size > 2:
                self.add(14, size, self.count(mix(key, self.tag + ENDING)))
        self.add(2, self.tag, min(len(lemma), 10))
        is_attested: cython.bint = not self.is_blind and self.add_knowledge(lemma, kind)
        # No lemma is made up for an irregular form, except to learn from.
        if is_attested or not self.has_exception or self.hidden.count:
            self.ranking.offer(lemma, cython.address(self.features))
        self.features.count = 0

    @cython.cfunc
    def add_knowledge(self, lemma: str, kind: Key) -> cython.bint:
        """Return whether the corpus or the lexicon has this lemma for this form."""
        length: Index = len(lemma)
        key: Key = _backwards(lemma)
        known: Key = self.count(mix(key, ANY_TAG))
        tagged: Key = known and self.count(mix(key, self.tag))
        listed: Key = self.count(mix(key, self.tag + LISTED))
        self.add(3, 0, tagged)
        self.add(4, self.tag + tagged, min(length, 6))
        self.add(5, known, min(length, 6))
        self.add(6, self.fine + kind, (tagged > 0) + 2 * (known > 0) + 4 * listed)
        self.add(7, self.tag + listed, min(length, 6))
        self.add(8, listed, tagged > 0)
        self.add(9, self.tag + kind, kind and self.ranker.forms.find(lasting_key(lemma)) >= 0)
        size: Index
        for size in range(0 if known or listed else min(length - 3, 9), 3, -1):
            if self.count(mix(_key(lemma, length - size, length), self.tag)):
                self.add(13, 0, min(size, 6))  # it ends in a known lemma, as a compound does
                break
        closeness: Key = self.closeness(lemma, 0)
        if kind == UNCHANGED and self.has_exception:
            self.add(15, self.fine, 0)
            for size in range(min(self.values.count, 12)):
                self.add(16, self.values.keys[size], 0)
        for size in range(6):
            if closeness >> size & 1:
                self.add(10, 0, size)
                self.add(11, self.tag + kind, size)
                self.add(12, self.fine + (kind != UNCHANGED), size)
        return closeness > 0 or (listed > 0 and kind == UNCHANGED)

    @cython.cfunc
    def offer_cases(self, lemma: str) -> cython.void:
        """Offer a lemma cased like the word, in lower and title case, and as it has been seen."""
        shared: Index = 0
        while shared < min(len(self.lower), len(lemma)) and self.lower[shared] == lemma[shared]:
            shared += 1
        written: str = self.word[:shared] + lemma[shared:]
        title: str = lemma.capitalize()
        seen = [other[1] for other in self.others if other[0] == lemma]
        for cased in dict.fromkeys([written, lemma, title, *seen]):
            kind: Key = (cased == lemma) + 2 * (cased == written) + 4 * (cased == title)
            kind += 8 * self.shape
            closeness: Key = self.closeness(cased, 1)
            count: Key = self.count(mix(lasting_key(cased), EXACTLY))
            self.add(50, kind, 0)
            self.add(51, kind, self.tag)
            self.add(52, kind, self.label)
            self.add(53, kind + self.tag, min(len(lemma), 6))
            self.add(54, kind + self.tag, _key(lemma, len(lemma) - 2, len(lemma)))
            self.add(55, kind + self.tag, count)
            self.add(56, 0, count)
            self.add(57, 0, closeness)
            self.add(58, kind + self.tag, closeness)
            self.add(59, kind + self.tag, lemma == self.lower)
            self.ranking.offer(cased, cython.address(self.features))

    @cython.cfunc
    def closeness(self, lemma: str, field: Index) -> Key:
        """The bits of the other entries that have this lemma, in one of their two spellings."""
        bits: Key = 0
        for other in self.others:
            if other[field] == lemma:
                bits |= other[2]
        return bits

    @cython.cfunc
    @cython.exceptval(check=False)
    def count(self, key: Key) -> Key:
        """How many entries a lemma has, roughly: 0, 1, 2, a few, many or very many."""
        number: Int = self.ranker.known.find(cython.cast(cython.uint, key))
        if number < 0:
            return 0
        count: Int = self.ranker.counts[number]
        for number in range(self.hidden.count):
            count -= key == self.hidden.keys[number]
        return count if count < 3 else 3 if count < 8 else 4 if count < 32 else 5

    @cython.cfunc
    @cython.exceptval(check=False)
    def add(self, number: Key, first: Key, second: Key) -> cython.void:
        key: Key = (number << 56 ^ first) * cython.cast(Key, 0xD6E8FEB86659FD93) + second
        self.features.keys[self.features.count] = key
        self.features.count += self.features.count < MOST_FEATURES - 1


@cython.cfunc
@cython.exceptval(check=False)
def _key(text: str, start: Index, stop: Index) -> Key:
    """The key of as much of a slice as is inside the text, read from its end."""
    key: Key = 1
    at: Index
    for at in range(min(stop, len(text)) - 1, max(start, 0) - 1, -1):
        key = mix(key, ord(text[at]))
    return key


@cython.cfunc
@cython.exceptval(check=False)
def _backwards(text: str) -> Key:
    return _key(text, 0, len(text))
