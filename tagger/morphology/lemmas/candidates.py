# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: list the lemmas that a word might have, and describe each one for the ranking.

A word that the corpus had with the same labels gets the lemma that it had there. For any other,
the candidates are its lemmas with other labels, whatever the edits make of it, and what a
dictionary suggests. These are ranked in lower case, and a second ranking chooses the winner's case.

A word's *labels* are its tag (UPOS), fine tag (XPOS) and FEATS. An *entry* is a word with its
labels and lemma, and its *likeness* to another word says how many labels they share. The *lexicon*
is an extra list of lemmas and irregular forms. edits.py explains edits, and ranking.pxd attributes.
"""

from typing import Any

import cython
from cython.cimports.tagger.hashing import Key, KeyTable, backward_key, lasting_key, mix
from cython.cimports.tagger.morphology.feats.spelling import shape_of
from cython.cimports.tagger.morphology.lemmas.ranking import Attribute, Ranking, RankingModel
from cython.cimports.tagger.morphology.lemmas.suggestions import Suggestions

from tagger.words.capitals import lower_case

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)

# These are added to keys, to tell apart the ways in which a lemma can be known.
WITH_ANY_TAG = cython.declare(Key, 1)
IN_THIS_CASE = cython.declare(Key, 2)
IN_THE_LEXICON = cython.declare(Key, 3)
BY_ITS_ENDING = cython.declare(Key, 4)
# These are the values of the attribute ORIGIN.
UNCHANGED = cython.declare(Key, 0)
CUT = cython.declare(Key, 1)
CHANGED = cython.declare(Key, 2)
LOOKED_UP = cython.declare(Key, 3)
# An entry's likeness is one bit. Bits 0 to 3 mean that it shares with the word nothing, the tag,
# both tags, or FEATS too. For an entry of the lexicon, bits 4 and 5 stand in for bits 0 and 1.
SAME_TAG = cython.declare(Key, 0b101110)
SAME_TAGS = cython.declare(Key, 0b001100)
IRREGULAR = cython.declare(Key, 0b100000)


@cython.ccall
def label_keys(tag: str, fine: str, feats: str) -> tuple[Key, Key, Key]:
    """Return the keys of the tag, of both tags, and of both tags with FEATS."""
    first: Key = lasting_key(tag)
    second: Key = mix(first, lasting_key(fine))
    return first, second, mix(second, lasting_key(feats))


@cython.ccall
def lemma_keys(lemma: str, tag: str, is_listed: cython.bint) -> list[int]:
    """Return the keys under which a lemma is counted. `is_listed` means it is in the lexicon."""
    lower: str = lower_case(lemma)
    letters: Key = backward_key(lower, 0, len(lower))
    tagged: Key = lasting_key(tag)
    keys = [
        mix(backward_key(lower, len(lower) - size, len(lower)), tagged + BY_ITS_ENDING)
        for size in range(3, min(len(lower), 4) + 1)
    ]
    if is_listed:
        return [*keys, mix(letters, tagged + IN_THE_LEXICON)]
    cased: Key = mix(lasting_key(lemma), IN_THIS_CASE)
    return [*keys, mix(letters, tagged), mix(letters, WITH_ANY_TAG), cased]


@cython.final
@cython.cclass
class LemmaChooser:
    """A `LemmaTable` and `Edits`, arranged for looking up, with the model that ranks lemmas."""

    model = cython.declare(RankingModel, visibility="readonly")
    dictionary: Any  # or None
    wants_real: cython.bint
    forms: KeyTable
    bounds: cython.const[cython.longlong][::1]
    spellings: cython.const[Key][::1]
    labels: cython.const[Int][::1]
    label_keys: cython.const[Key][:, ::1]
    lemma_numbers: cython.const[Int][::1]
    lemmas: list[str]
    known: KeyTable
    counts: cython.const[cython.uchar][::1]
    uninflected: KeyTable
    endings: dict[str, Any]
    changes: dict[str, Any]

    def __init__(
        self, model: RankingModel, table: Any, edits: Any, dictionary: Any, wants_real: bool
    ) -> None:
        self.dictionary, self.wants_real = dictionary or None, wants_real
        self.model, self.endings, self.changes = model, {}, {}
        self.forms, self.bounds = KeyTable(table.forms), table.bounds
        self.spellings, self.labels = table.spellings, table.labels
        self.label_keys, self.lemma_numbers = table.label_keys, table.lemma_numbers
        self.lemmas, self.uninflected = table.lemmas, KeyTable(table.uninflected)
        self.known, self.counts = KeyTable(table.known), table.counts
        for ending in edits.endings:
            by_letter = self.endings.setdefault(ending.tag, {})
            by_letter.setdefault(ending.start[:1], []).append(ending[1:])
        for change in edits.changes:
            self.changes.setdefault(change.tag, []).append(change[1:])

    def knows(self, word: str) -> bool:
        """Return whether the table has this form, in any case."""
        return self.forms.find(lasting_key(lower_case(word))) >= 0

    def lemma(self, word: str, tag: str, fine: str, feats: str, fixed: str | None) -> str:
        """Return a word's lemma. Only an entry with these labels outranks a `fixed` lemma."""
        query: LemmaQuery = LemmaQuery(self, word, tag, fine, feats, 0)
        if query.exact is not None or fixed is not None:
            return query.exact or fixed or word
        query.consult_dictionary()
        letters = query.evident_letters()
        if letters == word and not query.others and {s[1] for s in query.suggested()} <= {word}:
            return word
        query.begin(Ranking(self.model))
        if letters is None:
            query.offer_letters()
            letters = query.ranking.take_best()
        query.offer_cases(letters)
        return query.ranking.take_best()

    def learn(self, entries: list[Any], labels: list[Any], masked: list[bool]) -> None:
        """Learn from entries of the table, each as if it were a new word with the given `labels`.

        For a `masked` entry, the ranking is not told which candidates are known lemmas.
        """
        ranking: Ranking = Ranking(self.model, is_training=True)
        for (word, tag, fine, feats, lemma), shown, is_masked in zip(
            entries, labels, masked, strict=True
        ):
            query: LemmaQuery = LemmaQuery(
                self, word, shown[0], shown[1], shown[2], label_keys(tag, fine, feats)[2]
            )
            for key in lemma_keys(lemma, tag, False):
                query.own_keys[query.own_count] = key
                query.own_count += 1
            query.is_masked = is_masked and not query.others
            query.consult_dictionary()
            query.begin(ranking)
            query.offer_letters()
            ranking.learn(lower_case(lemma))
            query.offer_cases(lower_case(lemma))
            ranking.learn(lemma)


@cython.final
@cython.cclass
class LemmaQuery:
    """One word with its labels, whose candidates are offered to a ranking."""

    chooser: LemmaChooser
    ranking: Ranking
    word: str
    lower: str
    tag_name: str
    feats: str
    tag: Key
    fine: Key
    label: Key
    exact: str  # the lemma of the entry with just this spelling and these labels, or None
    others: list[tuple[str, str, int]]  # each other entry's lowered lemma, lemma and likeness
    likeness: Key  # the bits of all those entries
    suggestions: Suggestions  # or None
    must_be_real: cython.bint  # whether edits may give only lemmas that are known
    is_masked: cython.bint
    own_keys: Key[5]  # In training, the counts must leave out the word's own entry.
    own_count: Int

    def __init__(
        self, chooser: LemmaChooser, word: str, tag: str, fine: str, feats: str, own_label: Key
    ) -> None:
        """In training, the word's entry with `own_label` is hidden."""
        self.chooser, self.word, self.lower, self.others = chooser, word, lower_case(word), []
        self.tag_name, self.feats = tag, feats
        self.tag, self.fine, self.label = label_keys(tag, fine, feats)
        form: Int = chooser.forms.find(lasting_key(self.lower))
        if form < 0:
            return
        spelling: Key = lasting_key(word)
        entry: Index
        for entry in range(chooser.bounds[form], chooser.bounds[form + 1]):
            lemma: str = chooser.lemmas[chooser.lemma_numbers[entry]]
            keys = cython.address(chooser.label_keys[chooser.labels[entry], 0])
            shared: Int = (keys[0] == self.tag) + (keys[1] == self.fine) + (keys[2] == self.label)
            if chooser.spellings[entry] == spelling and (shared == 3 or keys[2] == own_label):
                self.exact = lemma
                if not own_label:
                    return
            else:
                bit: Key = 1 << (shared if chooser.spellings[entry] else 4 + (shared > 0))
                self.others.append((lower_case(lemma), lemma, bit))
                self.likeness |= bit
        if self.likeness & IRREGULAR:  # The form's lemmas with other tags then say nothing.
            self.others = [other for other in self.others if other[2] & SAME_TAG]

    @cython.cfunc
    def consult_dictionary(self) -> cython.void:
        if self.chooser.dictionary is not None:
            self.suggestions = Suggestions(self.chooser.dictionary, self.word, self.lower)
            self.must_be_real = self.chooser.wants_real and self.suggestions.is_listed

    @cython.cfunc
    def is_real(self, lemma: str) -> cython.bint:
        """Return whether the dictionary or the corpus has this lemma."""
        if self.suggestions.dictionary.paradigm(lasting_key(lemma)):
            return True
        return self.count(mix(backward_key(lemma, 0, len(lemma)), WITH_ANY_TAG)) > 0

    @cython.cfunc
    def suggested(self) -> list[Any]:
        return [] if self.suggestions is None else self.suggestions.lemmas

    @cython.cfunc
    def evident_letters(self) -> str | None:
        """Return the lemma in lower case if it needs no ranking, and otherwise None."""
        letters: str = self.others[0][0] if self.others else self.lower
        for other in self.others:
            if other[0] != letters:
                return None
        if self.likeness & SAME_TAGS:
            return letters
        for other in self.suggested():
            if other[0] != letters:
                return None
        is_uninflected: cython.bint = self.chooser.uninflected.find(self.fine) >= 0
        return letters if letters == self.lower and is_uninflected else None

    @cython.cfunc
    def begin(self, ranking: Ranking) -> cython.void:
        """Set the attributes of the word, which all its candidates share."""
        self.ranking = ranking
        ranking.clear(Attribute.BIAS)
        ranking.set(Attribute.BIAS, 0)
        ranking.set(Attribute.TAG, self.tag)
        ranking.set(Attribute.FINE, self.fine)
        ranking.set(Attribute.LABEL, self.label)
        ranking.set(Attribute.SHAPE, shape_of(self.word))

    @cython.cfunc
    def offer_letters(self) -> cython.void:
        """Offer every lemma that edits make of the word, and those that the form has had."""
        word: str = self.lower
        for value in self.feats.split("|"):
            self.ranking.append(Attribute.VALUE, lasting_key(value))
        self.offer_cuts(word, 1, 0, 0)
        old: str
        new: str
        for old, new, is_inner in self.chooser.changes.get(self.tag_name, ()):
            at: Index = word.rfind(old, 1, -1) if is_inner else word.find(old, 0, len(old))
            after: Index = at + len(old)
            if at >= 0 and after < len(word):
                change: Key = mix(lasting_key(old), lasting_key(new) + is_inner)
                following: Key = backward_key(word, after, after + 2)
                self.offer_cuts(
                    word[:at] + new + word[after:], at + len(new) + 1, change, following
                )
        for lemma in dict.fromkeys([other[0] for other in self.others + self.suggested()]):
            if lemma != word:
                self.ranking.set(Attribute.LOOKED_UP, 0)
                self.offer(lemma, LOOKED_UP)

    @cython.cfunc
    def offer_cuts(self, word: str, shortest: Index, change: Key, following: Key) -> cython.void:
        """Offer a word with each `Ending` that fits. `change` is its `Change`'s key, or 0."""
        endings: dict[str, Any] = self.chooser.endings.get(self.tag_name) or {}
        self.offer_edit(word, len(word), "", change, following)
        cut: Index
        longest: Index
        stem: Index
        start: str
        after: str
        for cut in range(len(word), shortest - 1, -1):
            for start, addition, longest, stem, after in endings.get(word[cut : cut + 1], ()):
                fits: cython.bint = cut >= stem and len(word) - cut <= longest
                if fits and word.startswith(start, cut) and word.endswith(after, 0, cut):
                    self.offer_edit(word, cut, addition, change, following)

    @cython.cfunc
    def offer_edit(
        self, word: str, cut: Index, addition: str, change: Key, following: Key
    ) -> cython.void:
        ranking: Ranking = self.ranking
        removed: Index = len(word) - cut
        lemma: str = word[:cut] + addition
        if self.must_be_real and lemma != self.lower and not self.is_real(lemma):
            return
        added: Key = lasting_key(addition)
        ranking.set(Attribute.EDIT, mix(added, backward_key(word, cut, len(word))))
        ranking.set(Attribute.ADDED, added)
        ranking.set(Attribute.CUT_LENGTH, removed)
        ranking.set(Attribute.IS_CUT, removed > 0)
        ranking.set(Attribute.CUT_PAIR, backward_key(word, cut, cut + 2))
        size: Index
        for size in range(1, 5):
            stem_end: Key = backward_key(word, cut - size, cut) + size
            ranking.append(Attribute.STEM_END, stem_end)
            if size < 3:
                ranking.append(Attribute.NEAR_STEM_END, stem_end)
            ranking.append(Attribute.DEPTH, size)
            ranking.append(Attribute.CUT_START, backward_key(word, cut, cut + size))
        if removed and word[cut] == word[cut - 1]:
            ranking.set(Attribute.AFTER_DOUBLE, backward_key(word, cut + 1, len(word)))
        if change:
            ranking.set(Attribute.CHANGE, change)
            ranking.set(Attribute.AFTER_CHANGE, following)
        origin: Key = CHANGED if change else CUT if removed or addition else UNCHANGED
        self.offer(lemma, origin)

    @cython.cfunc
    def offer(self, lemma: str, origin: Key) -> cython.void:
        """Describe a candidate's letters and how well it is known, and offer it."""
        ranking: Ranking = self.ranking
        key: Key = 1
        size: Index
        for size in range(1, min(len(lemma), 4) + 1):
            key = mix(key, ord(lemma[len(lemma) - size]))
            ranking.append(Attribute.ENDING, key)
            if size > 2:
                ranking.append(Attribute.ENDING_LENGTH, size)
                ranking.append(
                    Attribute.ENDING_COUNT, self.count(mix(key, self.tag + BY_ITS_ENDING))
                )
        ranking.set(Attribute.LENGTH, min(len(lemma), 10))
        ranking.set(Attribute.SHORT_LENGTH, min(len(lemma), 6))
        ranking.set(Attribute.ORIGIN, origin)
        ranking.set(Attribute.IS_EDITED, origin != UNCHANGED)
        if self.suggestions is not None:
            self.suggestions.describe(lemma, ranking)
        is_attested: cython.bint = not self.is_masked and self.describe_knowledge(lemma, origin)
        # Except in training, an irregular form gets only a lemma that it is known to have.
        if is_attested or not self.likeness & IRREGULAR or self.own_count:
            ranking.offer(lemma)
        ranking.clear(Attribute.EDIT)

    @cython.cfunc
    def describe_knowledge(self, lemma: str, origin: Key) -> cython.bint:
        """Set the attributes of how well a lemma is known. Return whether this form has had it."""
        ranking: Ranking = self.ranking
        length: Index = len(lemma)
        key: Key = backward_key(lemma, 0, length)
        count: Key = self.count(mix(key, WITH_ANY_TAG))
        tagged: Key = count and self.count(mix(key, self.tag))
        listed: Key = self.count(mix(key, self.tag + IN_THE_LEXICON))
        ranking.set(Attribute.COUNT, count)
        ranking.set(Attribute.TAGGED_COUNT, tagged)
        ranking.set(Attribute.HAS_TAG, tagged > 0)
        ranking.set(Attribute.IS_LISTED, listed)
        ranking.set(Attribute.KNOWN_AS, (tagged > 0) + 2 * (count > 0) + 4 * listed)
        ranking.set(Attribute.IS_FORM, origin and self.chooser.forms.find(lasting_key(lemma)) >= 0)
        size: Index
        for size in range(0 if count or listed else min(length - 3, 9), 3, -1):
            if self.count(mix(backward_key(lemma, length - size, length), self.tag)):
                ranking.set(Attribute.LAST_PART, min(size, 6))
                break
        if origin == UNCHANGED and self.likeness & IRREGULAR:
            ranking.set(Attribute.IRREGULAR, 0)
        likeness: Key = _bits_of(self.others, 0, lemma)
        for size in range(6):
            if likeness >> size & 1:
                ranking.append(Attribute.LIKENESS, size)
        return likeness > 0 or (listed > 0 and origin == UNCHANGED)

    @cython.cfunc
    def offer_cases(self, lemma: str) -> cython.void:
        """Offer a lemma cased like the word, in lower and title case, and as it has been seen."""
        ranking: Ranking = self.ranking
        shared: Index = 0
        while shared < min(len(self.lower), len(lemma)) and self.lower[shared] == lemma[shared]:
            shared += 1
        written: str = self.word[:shared] + lemma[shared:]
        title: str = lemma.capitalize()
        seen = [other[1] for other in self.others + self.suggested() if other[0] == lemma]
        ranking.set(Attribute.SHORT_LENGTH, min(len(lemma), 6))
        ranking.set(Attribute.LAST_PAIR, backward_key(lemma, len(lemma) - 2, len(lemma)))
        ranking.set(Attribute.IS_WORD, lemma == self.lower)
        for cased in dict.fromkeys([written, lemma, title, *seen]):
            casing: Key = (cased == lemma) + 2 * (cased == written) + 4 * (cased == title)
            ranking.set(Attribute.CASING, casing + 8 * shape_of(self.word))
            ranking.set(Attribute.CASED_LIKENESS, _bits_of(self.others, 1, cased))
            if self.suggestions is not None:
                routes: Key = _bits_of(self.suggestions.lemmas, 1, cased)
                ranking.set(Attribute.CASED_SUGGESTION, 64 * self.suggestions.status + routes)
            ranking.set(Attribute.CASED_COUNT, self.count(mix(lasting_key(cased), IN_THIS_CASE)))
            ranking.offer(cased)

    @cython.cfunc
    @cython.exceptval(check=False)
    def count(self, key: Key) -> Key:
        """Return roughly how many entries have this key: 0, 1, 2, a few, many or very many."""
        number: Int = self.chooser.known.find(cython.cast(cython.uint, key))
        if number < 0:
            return 0
        count: Int = self.chooser.counts[number]
        for number in range(self.own_count):
            count -= key == self.own_keys[number]
        return count if count < 3 else 3 if count < 8 else 4 if count < 32 else 5


@cython.cfunc
def _bits_of(entries: list[Any], field: Index, lemma: str) -> Key:
    """Return the bits of the entries with this lemma. `field` is 0 for lower case, or else 1."""
    bits: Key = 0
    for entry in entries:
        if entry[field] == lemma:
            bits |= entry[2]
    return bits
