"""How a treebank cuts text, worked out from its words and kept in the model file."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

Words = frozenset[str]

# Chosen on the training splits of nine treebanks.
ENGLISH_SHARE = 0.03  # of all words, for the commonest English ones; other languages have under 1%
MAX_LEARNED = 500  # words in one list, so that a large corpus does not slow loading
MAX_COMPOUNDS = 50_000
SURE_COUNT = 20  # hyphens or slashes that a treebank must have before it overrules the default


class Conventions(NamedTuple):
    """What differs between treebanks. The defaults suit a language of which nothing is known.

    Words are normalized and in small letters. An abbreviation is listed without its last full
    stop, and with a capital if it must have one.
    """

    titles: Words = frozenset()
    """Abbreviations that do not end a sentence: Mr., e.g."""
    abbreviations: Words = frozenset()
    """Abbreviations that end a sentence if one of the `openers` follows: Inc., etc."""
    doubtful: Words = frozenset()
    """Words that are abbreviations only if no capital follows: No., Mass."""
    openers: Words = frozenset()
    """Words that have a capital only because they begin a sentence."""
    clitics: Words = frozenset()
    """Cut from the end of a word: n't, -il."""
    elisions: Words = frozenset()
    """Cut from the start of a word: l', qu'."""
    fused: Words = frozenset()
    """Words that are cut where the bar is: can|not."""
    whole: Words = frozenset()
    """Words that are never cut at their punctuation: w/o, 'n."""
    prefixes: Words = frozenset()
    """Parts of a word that keep their hyphen when others lose it: anti, co."""
    units: Words = frozenset()
    """Cut from a number: pm, kg."""
    compounds: Words = frozenset()
    """Words of several syllables or ideographs, in languages that do not mark where words end."""
    splits_hyphens: bool = False
    splits_slashes: bool = True
    splits_percent: bool = True
    lowercase_openers: bool = False
    """Whether a sentence may begin with a small letter. It is safe if abbreviations are known."""

    @classmethod
    def learn(cls, word_counts: Mapping[str, int]) -> Self:
        """Work out the conventions from how often each normalized training word was seen."""
        counts: Counter[str] = Counter()
        for word, count in word_counts.items():
            counts[word.lower()] += count
        marked = Counter({word: count for word, count in counts.items() if not word.isalnum()})
        english = _english_lists()
        common = sum(counts[word] for word in english.pop("common"))
        is_english = common + marked["n't"] > ENGLISH_SHARE * counts.total()

        lists = _learn_abbreviations(word_counts, counts, marked)
        lists["whole"] = _learn_whole(marked)
        if is_english:
            known = english["titles"] | english["abbreviations"] | english["doubtful"]
            known = frozenset(word.lower() for word in known)
            lists = {name: words - known for name, words in lists.items()}
            lists = {name: english[name] | lists.get(name, frozenset()) for name in english}
            lists["fused"] = _still_fused(english["fused"], counts)
            if _keeps_english_clitics(marked, english["clitics"]):
                lists["clitics"] = lists["fused"] = frozenset()
            lists["whole"] = frozenset(
                word for word in lists["whole"] if not word.endswith(tuple(english["clitics"]))
            )
        else:
            lists |= _learn_clitics(marked)
            lists["openers"] = _learn_openers(word_counts)
            lists["compounds"] = _learn_compounds(counts)

        hyphens = _is_split(marked, "-", r"[^\W\d]+(-[^\W\d]+)+", default=is_english)
        if not hyphens:
            lists["prefixes"] = lists["units"] = frozenset()
            lists["whole"] = frozenset(word for word in lists["whole"] if "-" not in word)
        return cls(
            **lists,
            splits_hyphens=hyphens,
            splits_slashes=_is_split(marked, "/", r"[^\W\d]{2,}/[\w/-]+", default=True, sure=8),
            splits_percent=_is_split(marked, "%", r"[\d.,]+%", default=True, sure=3),
            lowercase_openers=is_english,
        )

    def to_json(self) -> dict[str, Any]:
        """A dictionary for the model file. Equal conventions give the same one."""
        return {
            name: value if isinstance(value, bool) else sorted(value)
            for name, value in self._asdict().items()
        }

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. Raises KeyError or TypeError if the record is malformed."""
        fields: dict[str, Any] = {}
        for name, default in cls._field_defaults.items():
            value = record[name]
            if isinstance(default, bool) and isinstance(value, bool):
                fields[name] = value
            elif default == frozenset() and type(value) is list and {*map(type, value)} <= {str}:
                fields[name] = frozenset(value)
            else:
                raise TypeError(f"the tokenizer's {name!r} has the wrong type")
        return cls(**fields)


def _english_lists() -> dict[str, Words]:
    # Imported here because only training needs them, and tagging should start quickly.
    import tomllib
    from importlib.resources import files

    source = files("tagger.text").joinpath("english.toml").read_text(encoding="utf-8")
    return {name: frozenset(words.split()) for name, words in tomllib.loads(source).items()}


def _matching(counts: Mapping[str, int], pattern: str) -> Counter[str]:
    matches = re.compile(pattern).fullmatch
    return Counter({word: count for word, count in counts.items() if matches(word)})


def _commonest(counts: Mapping[str, int], limit: int = MAX_LEARNED) -> Words:
    return frozenset(sorted(counts, key=lambda word: (-counts[word], word))[:limit])


def _is_split(
    marked: Counter[str], mark: str, joined: str, default: bool, sure: int = SURE_COUNT
) -> bool:
    """Whether a mark stands alone much more often than inside words like `joined`."""
    alone, inside = marked[mark], _matching(marked, joined).total()
    if mark == "-":
        # A lone hyphen is often a dash, and treebanks that split still keep prefixes.
        inside *= 3
    if alone + inside < sure:
        return default and (alone > 0 or inside == 0)
    return alone > inside


def _learn_abbreviations(
    word_counts: Mapping[str, int], counts: Counter[str], marked: Counter[str]
) -> dict[str, Words]:
    """Words that keep their full stop. Those also seen without it may be ordinary words."""
    dotted = {word[:-1]: n for word, n in _matching(marked, r"[^\W\d]{1,10}\.").items()}
    sure = {word for word, count in dotted.items() if len(word) > 1 and count > counts[word]}
    doubtful = {word for word in dotted.keys() - sure if 20 * dotted[word] > counts[word]}
    return {
        "abbreviations": _commonest({word: dotted[word] for word in sure}),
        "doubtful": _commonest(
            {word: dotted[word] for word in doubtful if len(word) > 1 or f"{word}." in word_counts}
        ),
    }


def _learn_whole(marked: Counter[str]) -> Words:
    """Words that the rules might cut, and that the treebank has kept whole more than once."""
    words = _matching(marked, r"'[^\W\d]+|[^\W\d]+(['/&-][^\W\d]+)+")
    return _commonest({word: count for word, count in words.items() if count > 1})


def _learn_clitics(marked: Counter[str]) -> dict[str, Words]:
    """Words that begin or end with their joining mark, unless they mostly stay joined."""
    endings: Counter[str] = Counter()
    for word, count in _matching(marked, r"\w.*['-]\w+").items():
        endings[word[max(word.rfind("'"), word.rfind("-")) :]] += count
    clitics = _matching(marked, r"(-t)?['-][^\W\d]{1,6}")
    return {
        "clitics": _commonest({word: n for word, n in clitics.items() if n > 2 * endings[word]}),
        "elisions": _commonest(_matching(marked, r"[^\W\d]{1,8}'")),
    }


def _keeps_english_clitics(marked: Counter[str], clitics: Words) -> bool:
    """Whether "didn't" is one word, as in the Brown corpus."""
    joined = sum(n for word, n in marked.items() if word.endswith(tuple(clitics)))
    alone = sum(marked[clitic] for clitic in clitics)
    return joined > 2 * alone


def _still_fused(fused: Words, counts: Counter[str]) -> Words:
    """Drop the words that the treebank mostly leaves whole."""
    return frozenset(
        word for word in fused if counts[word.replace("|", "")] <= counts[word.rpartition("|")[2]]
    )


def _learn_openers(word_counts: Mapping[str, int]) -> Words:
    """Words that are seen with a capital, but more often without."""
    return _commonest(
        {
            word.lower(): count
            for word, count in word_counts.items()
            if word.istitle() and word == word.capitalize()
            if word_counts.get(word.lower(), 0) >= count
        },
        limit=MAX_LEARNED // 2,
    )


def _learn_compounds(counts: Counter[str]) -> Words:
    """Words with spaces or several ideographs, if the language has many."""
    words = _matching(counts, r"[^\W\d]+( [^\W\d]+)+|[\u3040-\u9fff]{2,}")
    return _commonest(words, MAX_COMPOUNDS) if 20 * words.total() > counts.total() else frozenset()
