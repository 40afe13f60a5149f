# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: the features of a word by itself, for the CRF and for the unknown-word model.

A feature is a 64-bit key, and 0 means that the word lacks it. Saved weights depend on these exact
numbers, so a feature never changes. A new one goes last, and a model says how many it uses.

A word's *class* is its ambiguity class: a number for the tags that it usually had in training.
Its *place* is its index among the known words, and its *roles* are bits that say what it usually is
(such as a verb) and which letter case it is in. A *mark* is a word with no letter and no digit.
"""

from typing import Any
from unicodedata import is_normalized

import cython
import numpy as np
from cython.cimports.cpython.unicode import Py_UNICODE_TOLOWER, Py_UNICODE_TOUPPER
from cython.cimports.tagger.hashing import Key, KeyTable, lasting_key, mix
from cython.cimports.tagger.words.dictionary import Dictionary
from cython.cimports.tagger.words.dictionary_features import (
    DICTIONARY_FEATURES,
    EDIT,
    Evidence,
    gather_evidence,
)
from cython.cimports.tagger.words.features import (
    CASELESS_CLASS,
    CLASS,
    CLUSTER,
    FEATURES,
    FIRST_KIND,
    FORM,
    FROM_DICTIONARY,
    GROUP,
    IS_LONG_LOWER,
    IS_LOWER,
    IS_TITLE,
    IS_UPPER,
    KINDS,
    LEMMA_CLASS,
    LEMMA_CLASS_AND_EDIT,
    LENGTH,
    LOWER_CLASS,
    PREFIX1,
    SHAPE,
    SHAPE_AND_OPENING,
    SHAPE_AND_SUFFIX,
    STEM_AND_ENDING,
    STEM_CLASS,
    SUFFIX1,
    SUFFIX2,
    SUFFIX3,
    SUFFIX4,
    SUFFIX5,
    TAIL_CLASS,
    TITLE_CLASS,
    USUAL_TAG,
    WORD,
    Attributes,
    Scan,
    WordFeatures,
)

from tagger import hashing
from tagger.words import dictionary_features
from tagger.words.spelling import normalize, respell

NAMES = (
    "form",  # the exact spelling
    "word",  # in lower case, with every digit alike
    "class",  # the tags that this spelling usually has, if it is frequent
    "group",  # that class, or else one from another case, or else the shape and ending
    "shape",  # runs of upper case, lower case, digits and other scripts: "Xx-d"
    *("suffix3", "suffix1", "suffix2", "suffix4", "suffix5"),
    *("prefix1", "prefix2", "prefix3", "prefix4"),
    "lower-case class",  # the class of "apple", for "Apple"
    "title-case class",  # the class of "London", for "london" and "LONDON"
    "tail class",  # the class of what follows the last hyphen
    "stem class",  # the class of the longest known word that this one begins with
    "stem and ending",
    "shape and suffix2",
    "shape and opening",  # the shape, and whether the word opens a sentence
    "length",
    "first kind",  # the first character's kind, since shapes such as "XxXx" are too rare
    "kinds",  # which of upper case, lower case, digits and others occur
    "usual tag",  # coarser than the group, so that three in a row are not too rare
    "caseless class",  # the class of "March", "march" and "MARCH" together, and this one's case
    "cluster",  # a cluster of words that occur in like contexts
)
ALL_NAMES = (*NAMES, "lemma's class", "lemma's class and edit", *dictionary_features.NAMES)
"""NAMES, and then the features that only a model with a dictionary has. See lemma_classes.py."""
# The features from this one on do not rely on the word itself having been seen.
FIRST_SPELLING = NAMES.index("shape")
# Those from this one on need a vocabulary with the attributes of attributes.py.
FIRST_ATTRIBUTE = NAMES.index("usual tag")

# The low bits of a word's class say that it is usually a verb, and that it is frequent.
VERB = 1
FREQUENT = 2

Index = cython.typedef(cython.Py_ssize_t)
_VERB = cython.declare(Key, VERB)
_FREQUENT = cython.declare(Key, FREQUENT)
_SEED = cython.declare(Key, hashing.SEED)
LONGEST_SMALL_WORD = cython.declare(Index, 4)  # a title may leave such a word in lower case
_SALTS = cython.declare(Key[64])  # They give each feature different keys for equal values.
for _feature in range(FEATURES):
    _SALTS[_feature] = mix(_SEED, _feature)


class FeatureExtractor:
    """Extracts features, given the known words' keys, classes and attributes."""

    def __init__(
        self,
        keys: Any,
        classes: Any,
        attributes: Any,
        settings: Any,
        dictionary: Dictionary,
        lemma_classes: Any,
    ) -> None:
        self.known, self.classes, self.attributes = KeyTable(keys), classes, attributes
        self.count, self.stand_ins = settings.features, dict(settings.stand_ins)
        self.spellings = dict(settings.spellings)
        self.mark_states = tuple(settings.mark_states) or None
        self.longest_ending, self.shortest_stem = settings.longest_ending, settings.shortest_stem
        self.longest_length = settings.longest_length
        if lemma_classes is not None:
            self.dictionary, self.lemmas = dictionary, KeyTable(lemma_classes.keys)
            _, self.classes_of_lemmas, self.lemma_classes_of_words = lemma_classes

    def find(self, spelling: str) -> int:
        """The place of a spelling among the known words, or -1."""
        return self.known.find(lasting_key(spelling))

    def has(self, spelling: str) -> bool:
        return self.find(spelling) >= 0

    def spelling(self, word: str) -> str:
        """The spelling to look a word up by: normalized, or a plainer one if that is unknown."""
        if has_one_spelling(word):
            return word
        spelling: str = self.spellings.get(word) or normalize(word)
        if self.find(spelling) >= 0:
            return spelling
        spelling = respell(word, self.has)
        stand_in = self.stand_ins.get(spelling)
        if stand_in is not None and self.find(spelling) < 0 <= self.find(stand_in):
            return stand_in
        return spelling

    def only_states(self, spelling: str, word: cython.pointer[WordFeatures]) -> Any:
        """The states that an unknown mark is limited to, or None for any other word."""
        return self.mark_states if word.place < 0 and is_mark(spelling) else None

    def extract_all(self, spellings: list[str], opens: list[bool]) -> Any:
        """Return an array with a `WordFeatures` in each row. Its first columns are the features."""
        result = np.zeros((len(spellings) + 1, cython.sizeof(WordFeatures) // 8), np.uint64)
        rows: Key[:, ::1] = result
        words = cython.cast(cython.pointer[WordFeatures], cython.address(rows[0, 0]))
        number: Index
        for number in range(len(spellings)):
            self.extract(spellings[number], opens[number], words + number)
        return result[: len(spellings)]

    def class_at(self, place: cython.int) -> Key:
        return self.classes[place] if place >= 0 else 0

    def attributes_at(self, place: cython.int) -> Attributes:
        if not 0 <= place < self.attributes.shape[0]:
            return Attributes(0, 0, 0, 0)
        return cython.cast(cython.pointer[Attributes], cython.address(self.attributes[place, 0]))[0]

    def extract(
        self, spelling: str, opens: cython.bint, word: cython.pointer[WordFeatures]
    ) -> None:
        """Fill in `word`. `opens` says that it opens a sentence."""
        scan: Scan = _scan(spelling)
        features: cython.pointer[Key] = word.features
        _add_spelling(spelling, cython.address(scan), opens, features)
        features[LENGTH] = 1 + min(len(spelling), self.longest_length)
        self.add_parts(cython.address(scan), len(spelling), features)
        has_class: cython.bint = self.add_classes(cython.address(scan), opens, word)
        word.roles |= _case(scan.kinds, len(spelling))
        at: Index
        for at in range(FORM + 1, self.count):
            features[at] = mix(_SALTS[at], features[at]) if features[at] else 0
        for at in range(self.count, FEATURES):
            features[at] = 0
        word.count = self.count
        if self.dictionary is not None:
            self.add_evidence(spelling, has_class, word)

    def add_parts(
        self, scan: cython.pointer[Scan], length: Index, features: cython.pointer[Key]
    ) -> None:
        """Add the classes of the longest known word that begins this one, and of its tail."""
        keys = cython.declare(Key[6])
        places = cython.declare(cython.int[6])
        endings: Index = max(min(self.longest_ending, length - self.shortest_stem), 0)
        at: Index
        for at in range(6):
            keys[at] = scan.stems[(length - at - 1) % 8] if at < endings else 0
        self.known.find_many(keys, endings, places)
        features[STEM_CLASS] = features[STEM_AND_ENDING] = features[TAIL_CLASS] = 0
        for at in range(endings):
            stem: Key = self.class_at(places[at]) >> 2
            if stem:
                features[STEM_CLASS] = stem
                features[STEM_AND_ENDING] = mix(stem, scan.suffixes[at + 1])
                break
        if scan.tail:
            features[TAIL_CLASS] = 1 + (self.class_at(self.known.find(scan.tail)) >> 2)

    def add_classes(
        self, scan: cython.pointer[Scan], opens: cython.bint, word: cython.pointer[WordFeatures]
    ) -> bool:
        """Add what is known of the word in each letter case. Return whether any has a class."""
        word.place = self.known.find(scan.form)
        has_capital: cython.bint = scan.lower != scan.form
        is_title: cython.bint = scan.title == scan.form or scan.title == scan.lower
        lower_place: cython.int = self.known.find(scan.lower) if has_capital else -1
        title_place: cython.int = -1 if is_title else self.known.find(scan.title)
        own: Key = self.class_at(word.place)
        own = own if own & _FREQUENT else 0
        as_lower: Key = self.class_at(lower_place)
        as_title: Key = self.class_at(title_place)
        word.other_case = -1
        if has_capital and (opens or not is_title):
            word.other_case = lower_place if as_lower or is_title else title_place

        # A rare word has no class of its own, so it takes that of another letter case.
        usual: Key = own or as_lower or as_title
        usual_place: cython.int = word.place if own else lower_place if as_lower else title_place
        attributes: Attributes = self.attributes_at(usual_place)
        caseless: Attributes = attributes if usual else self.attributes_at(word.place)
        word.roles = (usual & _VERB) | attributes.roles
        features: cython.pointer[Key] = word.features
        features[CLASS] = own >> 2
        features[GROUP] = usual >> 2 if usual else features[SHAPE_AND_SUFFIX]
        features[LOWER_CLASS] = mix(features[SHAPE_AND_OPENING], as_lower >> 2) * has_capital
        features[TITLE_CLASS] = as_title >> 2
        features[USUAL_TAG] = attributes.usual_tag or features[GROUP]
        features[CASELESS_CLASS] = mix(caseless.caseless_class or scan.suffixes[2], scan.kinds)
        features[CLUSTER] = caseless.cluster or mix(_SEED, features[GROUP])
        return usual != 0

    def add_evidence(
        self, spelling: str, has_class: cython.bint, word: cython.pointer[WordFeatures]
    ) -> None:
        """Add the features that come from the dictionary."""
        evidence = cython.declare(Evidence)
        gather_evidence(self.dictionary, spelling, cython.address(evidence))
        features: cython.pointer[Key] = word.features
        at: Index
        for at in range(DICTIONARY_FEATURES):
            features[FROM_DICTIONARY + at] = evidence.features[at]
        word.count = FEATURES
        if evidence.lemma:
            lemma_class: Key = 0
            if word.place >= 0:
                lemma_class = self.lemma_classes_of_words[word.place]
            elif (number := self.lemmas.find(evidence.lemma)) >= 0:
                lemma_class = self.classes_of_lemmas[number]
            features[LEMMA_CLASS] = mix(_SALTS[LEMMA_CLASS], lemma_class)
            features[LEMMA_CLASS_AND_EDIT] = mix(features[LEMMA_CLASS], evidence.features[EDIT])
            if lemma_class and not has_class:  # its lemma's first tag says more than its ending
                features[GROUP] = mix(features[SHAPE], lemma_class & 0xFFFF)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _add_spelling(
    spelling: str, scan: cython.pointer[Scan], opens: cython.bint, features: cython.pointer[Key]
) -> cython.void:
    """Add the features that need no vocabulary."""
    features[FORM] = scan.form
    features[WORD] = scan.folded
    features[SHAPE] = scan.shape
    features[SUFFIX1] = scan.suffixes[1]
    features[SUFFIX2] = scan.suffixes[2]
    features[SUFFIX3] = scan.suffixes[3] or scan.folded
    features[SUFFIX4] = scan.suffixes[4]
    features[SUFFIX5] = scan.suffixes[5]
    at: Index
    for at in range(4):
        features[PREFIX1 + at] = scan.prefixes[at]
    features[SHAPE_AND_SUFFIX] = mix(scan.shape, scan.suffixes[2])
    features[SHAPE_AND_OPENING] = mix(scan.shape, opens)
    features[FIRST_KIND] = mix(_kind(spelling[0]), opens) if spelling else 0
    features[KINDS] = scan.kinds


@cython.ccall
def has_one_spelling(word: str) -> cython.bint:
    """A quick test that most words pass, which shows that spelling.py would leave them alone."""
    last: Index = len(word) - 1
    at: Index
    for at in range(last + 1):
        character: cython.Py_UCS4 = word[at]
        is_joiner: cython.bint = at > 0 and (
            character in "-.,/:" or (character == "'" and at < last)
        )
        if not (character.isalnum() or is_joiner) or character == "ʼ":
            return False
    return word.isascii() or is_normalized("NFKC", word)


@cython.ccall
def is_mark(word: str) -> cython.bint:
    """Whether a word has no letter and no digit."""
    character: cython.Py_UCS4
    for character in word:
        if character.isalnum():
            return False
    return len(word) > 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _scan(word: str) -> Scan:
    """Make all the keys of a word's spelling in one pass over its characters."""
    scan = cython.declare(Scan)
    scan.form = lasting_key(word)
    scan.lower = scan.title = scan.folded = scan.shape = _SEED
    scan.tail = scan.kinds = 0
    scan.prefixes = [0, 0, 0, 0]
    letters = cython.declare(Key[8])  # the last few of the folded word
    length: Index = len(word)
    kind: Key = 0
    at: Index
    for at in range(length):
        character: cython.Py_UCS4 = word[at]
        lower: cython.Py_UCS4 = _lower(character)
        capital: cython.Py_UCS4 = Py_UNICODE_TOUPPER(character) if at == 0 else lower
        previous: Key = kind
        kind = _kind(character)
        scan.shape = scan.shape if kind == previous else mix(scan.shape, kind)
        scan.kinds |= (
            1 if kind == ord("X") else 2 if kind == ord("x") else 4 if kind == ord("d") else 8
        )
        scan.stems[at % 8] = scan.lower
        scan.lower = mix(scan.lower, ord(lower))
        scan.title = mix(scan.title, ord(capital))
        if character == "-":
            scan.tail = _SEED
        elif scan.tail:
            scan.tail = mix(scan.tail, ord(lower))
        letters[at % 8] = ord("0") if kind == ord("d") else ord(lower)
        scan.folded = mix(scan.folded, letters[at % 8])
        if at < 4 and at + 1 < length:
            scan.prefixes[at] = scan.folded

    scan.suffixes[0] = _SEED
    for at in range(1, 7):
        fits: cython.bint = at <= length
        scan.suffixes[at] = mix(scan.suffixes[at - 1], letters[(length - at) % 8]) if fits else 0
    return scan


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _case(kinds: Key, length: Index) -> cython.int:
    """A word's case, as bits of its roles. A single capital, such as "I", says nothing."""
    letters: Key = kinds & 3
    if letters == 2:
        return IS_LOWER | (IS_LONG_LOWER if length > LONGEST_SMALL_WORD else 0)
    return IS_TITLE if letters == 3 else IS_UPPER if letters and length > 1 else 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _lower(character: cython.Py_UCS4) -> cython.Py_UCS4:
    return character if "a" <= character <= "z" else Py_UNICODE_TOLOWER(character)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _kind(character: cython.Py_UCS4) -> Key:
    """What a character adds to a shape."""
    code: cython.uint = ord(character)
    if "a" <= character <= "z" or character.islower():
        return ord("x")
    if character.isupper():
        return ord("X")
    if character.isdigit():
        return ord("d")
    if code < 0x300 or 0x2000 <= code < 0x20D0 or 0x3000 <= code < 0x3040 or code >> 8 == 0xFF:
        return code  # punctuation and currency signs
    if 0x2600 <= code < 0x2800 or 0x1F000 <= code < 0x1FB00:
        return ord("e")  # emoji
    return 0x110000 + (0x4E00 if 0x3400 <= code < 0xD800 else code) // 128  # a script, roughly
