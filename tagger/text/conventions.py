"""How a treebank cuts text, worked out from its words and kept in the model file."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, Self

from tagger.words.capitals import has_dotless_i, is_mostly_small
from tagger.words.spelling import respell

WordSet = frozenset[str]

# These were chosen on the training splits of nine treebanks.
ENGLISH_SHARE = 0.03  # In English, the commonest English words make up this share of all.
SAMPLE_SIZE = 200  # A corpus of fewer words may lack even those.
ORDINAL_SHARE = 0.0002  # With this share of words like `3.`, ordinals keep their stop.
COMPOUND_SHARE = 0.05  # With this share of words like `gia đình`, the language has compounds.
MAX_LEARNED = 300  # A list has no more words, so that a large corpus does not slow loading.
MAX_COMPOUNDS = 50_000
MAX_WORDS = 20_000
MAX_SHORT_WORDS = 8000  # A rarer word of up to SHORT letters may be an abbreviation.
SHORT = 5
NAME_SHARE = 0.2  # A word counts in both cases if the rarer has this share of the other's uses.

ADDED_LATER = frozenset(["linking", "lettered", "own", "words", "recases", "dotless_i", "elides"])
"""The fields that an older model may lack."""
ABBREVIATION_LISTS = ("titles", "abbreviations", "doubtful", "numbering")
FEWEST_ELISIONS = 4  # This many different elisions show that the language elides freely.
FEWEST_CLITICS = 2  # With this many clitics of a group in closed_classes.toml, the rest are added.
_JOINED_WORD = r"'[^\W\d]+|[^\W\d]+(['/&-][^\W\d]+)+"


class Conventions(NamedTuple):
    """What differs between treebanks. The defaults suit a language of which nothing is known.

    Words are normalized and in small letters. An abbreviation is listed without its last full
    stop, and with a capital if it must have one.
    """

    titles: WordSet = frozenset()
    """Abbreviations that do not end a sentence: Mr., e.g."""
    abbreviations: WordSet = frozenset()
    """Abbreviations that end a sentence if one of the `openers` follows: Inc., Jan."""
    doubtful: WordSet = frozenset()
    """Abbreviations that end a sentence if any capital follows: etc., Mass."""
    numbering: WordSet = frozenset()
    """Words that are abbreviations only before a number: No., fig."""
    times: WordSet = frozenset()
    """Capitalized words that go on with the sentence after a `doubtful` one: 5 p.m. Monday."""
    speech_verbs: WordSet = frozenset()
    """Verbs that go on with the sentence after a quotation: "Why?" Ann asked."""
    openers: WordSet = frozenset()
    """Words that have a capital only because they begin a sentence."""
    clitics: WordSet = frozenset()
    """Cut from the end of a word: n't, -il."""
    elisions: WordSet = frozenset()
    """Cut from the start of a word: l', qu'."""
    fused: WordSet = frozenset()
    """Words that are cut where the bar is: can|not."""
    whole: WordSet = frozenset()
    """Words that are never cut at their punctuation: w/o, 'n."""
    prefixes: WordSet = frozenset()
    """Parts of a word that keep their hyphen when others lose it: anti, co."""
    units: WordSet = frozenset()
    """Cut from a number: pm, kg."""
    compounds: WordSet = frozenset()
    """Words of several syllables or ideographs, in languages that do not mark where words end."""
    splits_hyphens: bool = False
    splits_slashes: bool = True
    splits_percent: bool = True
    dotted_ordinals: bool = False
    """Whether a short number keeps its full stop: am 3. Mai."""
    lowercase_openers: bool = False
    """Whether a sentence may begin with a small letter. It is safe if abbreviations are known."""
    linking: WordSet = frozenset()
    """Words that lead on to another, so that no heading or list item ends in one: the, of."""
    lettered: WordSet = frozenset()
    """Words after which a single letter is not an initial: vitamin D."""
    own: WordSet = frozenset()
    """A user's own abbreviations, which end a sentence only if one of the `openers` follows."""
    words: str = ""
    """Common English words and names, between spaces: one string loads faster than a list."""
    recases: bool = False
    """Whether a sentence in capitals is looked up in its usual case."""
    dotless_i: bool = False
    """Whether the small letter of I is ı, as in Turkish."""
    elides: bool = False
    """Whether a word that is not among the `elisions` may be elided too: t'aime."""

    @property
    def is_english(self) -> bool:
        """Only English has the lists that make `lowercase_openers` safe."""
        return self.lowercase_openers

    def with_abbreviations(self, entries: Iterable[str]) -> Self:
        """Return a copy that also knows these, written with or without their last stop.

        Of an entry with spaces, such as "et seq.", each part with a stop counts, and the last.
        """
        own = set(self.own)
        for entry in entries:
            parts = entry.replace(".-", ". ").split()
            dotted = [part for part in parts if part.endswith(".")] + parts[-1:]
            own.update(respell(part).removesuffix(".") for part in dotted)
        return self._replace(own=frozenset(own - {""}))

    @classmethod
    def learn(cls, word_counts: Mapping[str, int]) -> Self:
        """Work out the conventions from how often each normalized training word was seen."""
        counts: Counter[str] = Counter()
        for word, count in word_counts.items():
            counts[word.lower()] += count
        marked = Counter({word: count for word, count in counts.items() if not word.isalnum()})
        english = _english_lists()
        is_english = _is_english(counts, english.pop("common"), english["openers"])

        lists = _learn_abbreviations(word_counts) | {"whole": _learn_whole(marked)}
        if is_english:
            lists = _add_english(lists, english, counts)
        else:
            lists |= _learn_clitics(marked)
            lists["openers"] = _learn_openers(word_counts)
            lists["compounds"] = _learn_compounds(counts)

        # A lone hyphen is often a dash, so it is weaker evidence than one inside a word.
        inside = 3 * _matching(marked, r"[^\W\d]+(-[^\W\d]+)+").total()
        splits_hyphens = marked["-"] > inside or (is_english and not inside)
        if not splits_hyphens:
            lists["prefixes"] = lists["units"] = frozenset()
        ordinals = _matching(marked, r"\d\d?\.").total()
        return cls(
            **lists,
            splits_hyphens=splits_hyphens,
            splits_slashes=marked["/"] >= _matching(marked, r"[^\W\d]{3,}/[\w/-]{3,}").total(),
            splits_percent=marked["%"] >= _matching(marked, r"[\d.,]+%").total(),
            dotted_ordinals=not is_english and ordinals > ORDINAL_SHARE * counts.total(),
            lowercase_openers=is_english,
            words=_learn_words(word_counts) if is_english else "",
            recases=is_mostly_small(word_counts),
            dotless_i=has_dotless_i(word_counts),
            elides=not is_english and _elides(marked, lists["elisions"]),
        )

    def continued(self, word_counts: Mapping[str, int]) -> Self:
        """Return these conventions, with their lists extended by the words of a further corpus."""
        new = type(self).learn(word_counts)
        listed = {word.lower() for name in ABBREVIATION_LISTS for word in getattr(self, name)}
        lists = {
            name: {word for word in words if word.lower() not in listed}
            for name, words in _learn_abbreviations(word_counts).items()
        }
        # The corpus may be a few corrections, so a word that it keeps whole once stays whole.
        whole = _matching(Counter(map(str.lower, word_counts)), _JOINED_WORD)
        lists["whole"] = {word for word in whole if not word.endswith(tuple(self.clitics))}
        if not (self.is_english or new.is_english):
            lists |= {name: getattr(new, name) for name in ("clitics", "elisions", "openers")}
        if self.compounds:
            lists["compounds"] = set(new.compounds)
        return self._replace(**{name: getattr(self, name) | lists[name] for name in lists})

    def to_json(self) -> dict[str, Any]:
        """Return a dictionary for the model file. Equal conventions give the same one."""
        return {
            name: sorted(value) if isinstance(value, frozenset) else value
            for name, value in self._asdict().items()
        }

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. Raises KeyError or TypeError if the record is malformed."""
        fields: dict[str, Any] = {}
        is_old_english = "elides" not in record and record["lowercase_openers"]
        english = _english_lists() if is_old_english else {}
        for name, default in cls._field_defaults.items():
            if name in ADDED_LATER and name not in record:
                fields[name] = english.get(name, default)
                continue
            value = record[name]
            if type(default) in (bool, str) and type(value) is type(default):
                fields[name] = value
            elif default == frozenset() and type(value) is list and {*map(type, value)} <= {str}:
                fields[name] = frozenset(value)
            else:
                raise TypeError(f"the tokenizer's {name!r} has the wrong type")
        if is_old_english:  # Lists have taken the place of its guesses at abbreviations.
            fields |= {name: fields[name] | english[name] for name in ABBREVIATION_LISTS}
        return cls(**fields)


@cache
def read_lists(name: str) -> Mapping[str, Any]:
    """Return the contents of one of this package's TOML files."""
    # Imported here because only training and old models need them, and tagging should start fast.
    import tomllib
    from importlib.resources import files

    return tomllib.loads(files("tagger.text").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def _english_lists() -> dict[str, WordSet]:
    return {name: frozenset(words.split()) for name, words in read_lists("english").items()}


def _elides(marked: Counter[str], elisions: WordSet) -> bool:
    """Whether the treebank nearly always cuts a word after an apostrophe that a vowel follows."""
    uncut = _matching(marked, r"[^\W\d]+'[aeiouh][^\W\d]*").total()
    return len(elisions) >= FEWEST_ELISIONS and sum(marked[word] for word in elisions) > 10 * uncut


def _matching(counts: Mapping[str, int], pattern: str) -> Counter[str]:
    matches = re.compile(pattern).fullmatch
    return Counter({word: count for word, count in counts.items() if matches(word)})


def _commonest(counts: Mapping[str, int], limit: int = MAX_LEARNED) -> WordSet:
    return frozenset(sorted(counts, key=lambda word: (-counts[word], word))[:limit])


def _is_english(counts: Counter[str], common: WordSet, openers: WordSet) -> bool:
    total = counts.total()
    if total < SAMPLE_SIZE and all(word.isascii() for word in counts):
        # Not single letters: "a" and "i" are words of many languages.
        common |= {word for word in openers if len(word) > 1}
    return sum(counts[word] for word in common) > ENGLISH_SHARE * total


def _add_english(
    learned: dict[str, WordSet], english: dict[str, WordSet], counts: Counter[str]
) -> dict[str, WordSet]:
    """Add the English lists, as far as the treebank does not speak against them."""
    listed = {word.lower() for kind in ABBREVIATION_LISTS for word in english[kind]}
    lists = english | {
        name: english[name] | {word for word in words if word.lower() not in listed}
        for name, words in learned.items()
    }

    endings = tuple(english["clitics"])
    joined = sum(count for word, count in counts.items() if word.endswith(endings))
    if joined > 2 * sum(counts[clitic] for clitic in endings):  # "didn't", as in the Brown corpus
        return lists | {"clitics": frozenset(), "fused": frozenset()}
    lists["whole"] = frozenset(word for word in lists["whole"] if not word.endswith(endings))
    lists["fused"] = frozenset(
        word
        for word in english["fused"]
        if counts[word.replace("|", "")] <= counts[word.rpartition("|")[2]]
    )
    return lists


def _learn_abbreviations(counts: Mapping[str, int]) -> dict[str, WordSet]:
    """Words that keep their full stop. Those mostly seen without it may be ordinary words."""
    dotted = {word[:-1]: count for word, count in _matching(counts, r"[^\W\d]{1,10}\.").items()}
    sure = {word: n for word, n in dotted.items() if len(word) > 1 and n > counts.get(word, 0)}
    unsure = {word: n for word, n in dotted.items() if 20 * n > counts.get(word, 0)}
    return {"abbreviations": _commonest(sure), "numbering": _commonest(unsure).difference(sure)}


def _learn_whole(marked: Counter[str]) -> WordSet:
    """Words that the rules might cut, and that the treebank has kept whole more than once."""
    words = _matching(marked, _JOINED_WORD)
    return _commonest({word: count for word, count in words.items() if count > 1})


def _learn_clitics(marked: Counter[str]) -> dict[str, WordSet]:
    """Words that begin or end with their joining mark, unless they mostly stay joined."""
    endings: Counter[str] = Counter()
    for word, count in _matching(marked, r"\w.*['-]\w+").items():
        endings[word[max(word.rfind("'"), word.rfind("-")) :]] += count
    found = _matching(marked, r"(-t)?['-][^\W\d]{1,6}")
    clitics = _commonest({word: n for word, n in found.items() if n > max(1, 2 * endings[word])})
    for group in map(str.split, read_lists("closed_classes")["clitics"]):
        if len(found.keys() & group) >= max(FEWEST_CLITICS, len(found) / 2):
            clitics |= {clitic for clitic in group if endings[clitic] <= max(1, found[clitic])}
    return {"clitics": clitics, "elisions": _commonest(_matching(marked, r"[^\W\d]{1,8}'"))}


def _learn_openers(word_counts: Mapping[str, int]) -> WordSet:
    """Words that are seen with a capital, but more often without."""
    return _commonest(
        {
            word.lower(): count
            for word, count in word_counts.items()
            if word.istitle() and word == word.capitalize()
            if word_counts.get(word.lower(), 0) >= count
        }
    )


def _learn_words(word_counts: Mapping[str, int]) -> str:
    """Return the commonest words, with a capital too if they often have one."""
    counts = {
        word: count
        for word, count in word_counts.items()
        if count > 1 and word.isalpha() and (word.islower() or word.istitle())
        if count >= NAME_SHARE * word_counts.get(word.lower(), 0)
        if count >= NAME_SHARE * word_counts.get(word.capitalize(), 0)
    }
    longer = {word for word in _commonest(counts, MAX_WORDS) if len(word) > SHORT}
    return " ".join(sorted(longer | _commonest(counts, MAX_SHORT_WORDS)))


def _learn_compounds(counts: Counter[str]) -> WordSet:
    """Words with spaces or several ideographs, if the language has many."""
    words = _matching(counts, r"[^\W\d]+( [^\W\d]+)+|[\u3040-\u9fff]{2,}")
    if words.total() <= COMPOUND_SHARE * counts.total():
        return frozenset()
    return _commonest(words, MAX_COMPOUNDS)
