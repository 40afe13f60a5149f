"""The user's own lexicon, which overrules the model on the tags, FEATS and lemmas of its words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any, Self, TypeVar

from tagger.columns import Column, Memo, Table
from tagger.document import EMPTY, TAGSETS, Document
from tagger.errors import InputError
from tagger.labels import Allowed, Labels, Limits
from tagger.storage.part import are_states, require
from tagger.words.quotes import DIRECTIONS
from tagger.words.spelling import normalize, respell

Listed = TypeVar("Listed")
LexiconValue = str | Mapping[str, str] | Iterable[str | Mapping[str, str]]
"""What a lexicon says of a word: a tag, or some values by column, or a list of either."""
Reading = Sequence[str]
"""One reading of a word, with a value or EMPTY for each of READING_COLUMNS."""

READING_COLUMNS = ("xpos", "upos", "feats", "lemma")
_GIVEN_COLUMNS = ("tag", *READING_COLUMNS)  # A "tag" does not name its tag set.


class UserLexicon:
    """A user's entries, by normalized spelling. It is read-only, so threads can share it."""

    def __init__(
        self, states: Mapping[str, Allowed], readings: Mapping[str, Sequence[Reading]]
    ) -> None:
        """`states` limits the tags of its words, and `readings` gives FEATS and lemmas."""
        self.states, self.readings = states, readings
        self._limits = Memo(partial(_look_up, states))
        self.columns: dict[str, Any] = {}
        """It has a cache for each of "feats" and "lemma" that some word is given."""
        for at, name in (2, "feats"), (3, "lemma"):
            if any(reading[at] != EMPTY for listed in readings.values() for reading in listed):
                from tagger.morphology.cache import RecordCache  # It is slow to import.

                self.columns[name] = RecordCache()

    @classmethod
    def of(cls, lexicon: Mapping[str, LexiconValue], labels: Labels, tagset: str | None) -> Self:
        """Check a user's lexicon. A tag that does not name its tag set belongs to `tagset`."""
        states_of = cache(partial(_states_of, labels))
        is_upos = (tagset or labels.tagsets[0]) == "upos"
        labels.column(tagset)
        states: dict[str, Allowed] = {}
        readings: dict[str, tuple[Reading, ...]] = {}
        for word, tag, xpos, upos, feats, lemma in _rows(lexicon):
            if tag != EMPTY:
                xpos, upos = (xpos, tag) if is_upos else (tag, upos)
            try:
                allowed = states_of(xpos, upos)
            except InputError as error:
                raise InputError(f"lexicon entry {word!r}: {error}") from None
            for spelling in DIRECTIONS.get(word) or (normalize(word),):
                if allowed:
                    earlier = states.get(spelling)
                    states[spelling] = _union(earlier, allowed) if earlier else allowed
                if feats != EMPTY or lemma != EMPTY:
                    readings[spelling] = (*readings.get(spelling, ()), (xpos, upos, feats, lemma))
        return cls(states, readings)

    def __or__(self, newer: "UserLexicon") -> "UserLexicon":
        """Return the words of both. A word that is in both keeps only what `newer` says of it."""
        if not (self.states or self.readings):
            return newer
        replaced = newer.words()
        states = {word: own for word, own in self.states.items() if word not in replaced}
        readings = {word: own for word, own in self.readings.items() if word not in replaced}
        return UserLexicon({**states, **newer.states}, {**readings, **newer.readings})

    def words(self) -> set[str]:
        """Return the normalized spellings of all its words."""
        return {*self.states, *self.readings}

    def limits(self, forms: Column, given: Limits | None) -> Limits | None:
        """Add the states of its words to some limits, which take precedence."""
        return self._limits.values(forms, given) if self.states else given

    def column(self, name: str, tagged: Document) -> Column | None:
        """Return its "feats" or "lemma" for tagged words, with gaps, or None if it has none."""
        if name not in self.columns:
            return None
        keys = [tagged.forms, *map(tagged.coded.get, TAGSETS)]
        code = partial(self._code, READING_COLUMNS.index(name))
        found: Column = self.columns[name].column(keys, code, None)
        return found

    def _code(self, at: int, table: Table, word: str, xpos: str, upos: str) -> int:
        """Return the code of a value, from the first reading that has one and fits the tags.

        A word with a capital, as at the start of a sentence, also has those readings of its
        lower-case form that name its tag.
        """
        listed = _look_up(self.readings, word)
        if listed is None:
            small = () if word.islower() else _look_up(self.readings, word.lower()) or ()
            listed = [reading for reading in small if {xpos, upos} & {*reading[:2]} - {EMPTY}]
        for reading in listed:
            if _agree(reading[0], xpos) and _agree(reading[1], upos) and reading[at] != EMPTY:
                return table.code(reading[at])
        return table.code(EMPTY)

    def fields(self) -> dict[str, Any]:
        """Return what a model file holds of it."""
        return {"lexicon": self.states, "readings": self.readings}

    @classmethod
    def load(cls, fields: Mapping[str, Any], labels: Labels) -> Self:
        """Check what `fields` returned, as it comes from a model file."""
        states = {word: tuple(listed) for word, listed in fields["lexicon"].items()}
        for listed in set(states.values()):
            require(listed and are_states(list(listed), len(labels)), "bad lexicon")
        readings = fields.get("readings", {})
        for reading in (reading for listed in readings.values() for reading in listed):
            is_whole = isinstance(reading, list) and len(reading) == len(READING_COLUMNS)
            require(is_whole and "".join(reading).encode(), "bad lexicon")
        return cls(states, readings)


def _look_up(entries: Mapping[str, Listed], word: str) -> Listed | None:
    if word.isascii() and word.isalnum():
        return entries.get(word)
    return entries.get(normalize(word)) or entries.get(respell(word)) or entries.get(word)


def _agree(first: str, second: str) -> bool:
    return first == second or EMPTY in (first, second)


@lru_cache(maxsize=4096)
def _union(first: Allowed, second: Allowed) -> Allowed:
    return tuple(sorted({*first, *second}))


def _states_of(labels: Labels, xpos: str, upos: str) -> Allowed:
    """Return the states that have an entry's tags, or () if it has none."""
    tags = {name: tag for name, tag in zip(TAGSETS, (xpos, upos), strict=True) if tag != EMPTY}
    # A tag set that the model lacks does no harm, as long as the entry has a tag in the other.
    usable = {name: tag for name, tag in tags.items() if name in labels.tagsets} or tags
    each = [set(labels.matching(tag, name)) for name, tag in usable.items()]
    if each and not set.intersection(*each):
        raise InputError(
            f"the model has never seen {xpos} with {upos}. Correct one of them, or leave one out."
        )
    return tuple(sorted(set.intersection(*each))) if each else ()


def _rows(lexicon: Mapping[str, LexiconValue]) -> Iterator[tuple[str, ...]]:
    """Yield each reading, as its word and then a value for each of _GIVEN_COLUMNS."""
    if not isinstance(lexicon, Mapping) or not all(isinstance(word, str) for word in lexicon):
        raise InputError(
            f"expected a dictionary from words to tags, not {lexicon!r:.40}. "
            "Read a file with tagger.read_lexicon."
        )
    for word, value in lexicon.items():
        is_single = isinstance(value, str | Mapping) or not isinstance(value, Iterable)
        readings = [value] if is_single else list(value)
        if not readings:
            raise InputError(f"lexicon entry {word!r}: no tag is allowed. Give it at least one.")
        for reading in readings:
            if isinstance(reading, str):
                yield str(word), reading, EMPTY, EMPTY, EMPTY, EMPTY
            else:
                yield str(word), *_checked(word, reading)


def _checked(word: str, reading: Any) -> list[str]:
    """Return the values of a reading that is given by column."""
    if isinstance(reading, Mapping) and reading.keys() <= set(_GIVEN_COLUMNS):
        values = [reading.get(name) or EMPTY for name in _GIVEN_COLUMNS]
        if all(isinstance(value, str) and value.isprintable() for value in values):
            return values
    raise InputError(
        f"lexicon entry {word!r} is {reading!r:.60}. Give a tag, or a dictionary of strings "
        f"whose keys are among {', '.join(_GIVEN_COLUMNS)}."
    )


NO_LEXICON = UserLexicon({}, {})
