"""Finds, in training, which letters a treebank lacks and which of its own can stand for them.

alphabets.toml has tables of possible replacements. A table applies if its *signs*, the letters or
words that identify a language, are all common in the treebank. orthography.py uses the result.
"""

import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tagger.words.orthography import Orthography, script_of

# Even a treebank that lacks a letter has a few strays of it, in quotations and slips.
RARE = 0.002  # A letter is lacking if it has under this share of its replacement's uses.
RARE_MARK = 0.0002  # An optional mark, or capitals, are lacking under this share of characters.
COMMON = 0.0005  # A sign is common above this share of all characters, or of all words.
SCRIPT_SHARE = 0.002  # The model can read a script that has this share of all letters.
FEWEST_WORDS = 1000  # A smaller corpus may lack capitals by chance.


def learn_orthography(word_counts: Mapping[str, int]) -> Orthography:
    """Choose the entries of alphabets.toml that fit a treebank with these words."""
    counts = _TreebankCounts(word_counts)
    letters: dict[str, str] = {}
    swaps: list[list[str]] = []
    others: dict[str, Any] = {}
    for table in _tables().values():
        if not all(map(counts.is_common, table["signs"])):
            continue
        letters = counts.replacements(table) | letters
        swaps += [[old, new] for old, new in table.get("swaps", []) if not new or counts.uses(new)]
        if "script" in table and counts.lacks(table["script"], table["script"].values()):
            others["second_script"] = table["script"]
        if "elision" in table and counts.lacks(table["apostrophes"], table["elision"]):
            others |= {name: table[name] for name in ("apostrophes", "elision")}
    scripts = sorted({*counts.scripts(), *map(script_of, others.get("second_script", ""))})
    return Orthography(
        letters, swaps=swaps, lacks_capitals=counts.lacks_capitals(), scripts=scripts, **others
    )


def scripts_of(word_counts: Mapping[str, int]) -> list[str]:
    """The scripts that these words are written in, leaving out any that is only quoted."""
    return _TreebankCounts(word_counts).scripts()


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class _TreebankCounts:
    """How often a treebank has each word and each character."""

    def __init__(self, word_counts: Mapping[str, int]) -> None:
        self.words = word_counts
        codes = np.frombuffer("".join(word_counts).encode("utf-32-le", "surrogatepass"), np.uint32)
        lengths = np.fromiter(map(len, word_counts), np.int64)
        uses = np.bincount(codes, np.fromiter(word_counts.values(), np.float64).repeat(lengths))
        self.characters = Counter({chr(code): int(uses[code]) for code in uses.nonzero()[0]})
        self.size = sum(word_counts.values())

    def is_common(self, sign: str) -> bool:
        """Whether a letter or a word is too common to be in quotations alone."""
        if len(sign) == 1:
            return self.characters[sign] > COMMON * self.characters.total()
        return self.words.get(sign, 0) > COMMON * self.size

    def uses(self, spelling: str) -> int:
        """How often a letter occurs, in either case. Of several letters, the rarest counts."""
        return min(sum(self.characters[form] for form in {one, one.upper()}) for one in spelling)

    def lacks(self, letters: Iterable[str], others: Iterable[str]) -> bool:
        """Whether these letters together are rare beside the others."""
        return sum(map(self.uses, letters)) < RARE * sum(map(self.uses, others))

    def replacements(self, table: Mapping[str, Any]) -> dict[str, str]:
        """What each of a table's optional marks and variants is read as, if it is lacking."""
        rare = RARE_MARK * self.characters.total()
        found = {mark: "" for mark in table.get("optional", "") if self.characters[mark] < rare}
        for group in table.get("variants", []):
            usual = max(group, key=self.uses)
            for letter in group:
                if len(letter) == 1 and self.lacks([letter], [usual]):
                    found.setdefault(letter, usual)
        return found

    def lacks_capitals(self) -> bool:
        """Whether the treebank is in a script with case, but uses only its small letters."""
        capitals = sum(count for one, count in self.characters.items() if one.isupper())
        small = sum(count for one, count in self.characters.items() if one.islower())
        is_cased = 2 * small > self.characters.total()
        return self.size >= FEWEST_WORDS and is_cased and capitals < RARE_MARK * small

    def scripts(self) -> list[str]:
        """The scripts of the letters, but for those that are only quoted."""
        counts: Counter[str] = Counter()
        for character, count in self.characters.items():
            if character.isalpha():
                counts[script_of(character)] += count
        return [name for name, count in counts.items() if count >= SCRIPT_SHARE * counts.total()]
