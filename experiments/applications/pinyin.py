"""Pinyin input: syllables in, ranked Chinese text out.

Each syllable is a layer of a graph. Its nodes are the characters of the dictionary words that
could cover it, and the cheapest path spells the most probable run of words.
"""

import re
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import log
from pathlib import Path
from typing import Any

import click
import jieba
import numpy as np
import Pinyin2Hanzi
from pypinyin import Style, lazy_pinyin, pinyin

import corpora
import tagger
from experiments.applications.command import INPUT_FILE, Application

HANZI = re.compile("[\u4e00-\u9fa5]+")
CHARACTERS = [chr(point) for point in range(0x4E00, 0x9FA6)]
LONGEST_WORD = 6
UNSEEN_COUNT = 0.5  # for a character that no source has as a word
# Chosen by counting one half of GSDSimp dev and scoring the other.
CORPUS_WEIGHT = 3000  # dictionary counts that one use in the corpus is worth
OTHER_READING = 0.01  # the share of a character's count for each reading but its usual one

Syllables = tuple[str, ...]
Counts = Mapping[tuple[Syllables, str], float]


def count_words(dictionary: Mapping[str, int], sentences: Iterable[Sequence[str]]) -> Counts:
    """Count each (reading, word). Every character gets a count, so that it can be typed."""
    counts: dict[tuple[Syllables, str], float] = defaultdict(float)
    for character in CHARACTERS:
        count = dictionary.get(character, UNSEEN_COUNT)
        for rank, reading in enumerate(pinyin(character, Style.NORMAL, heteronym=True)[0]):
            if re.fullmatch("[a-z]*[aeiouv][a-z]*", reading):  # hums such as "ng" cannot be typed
                counts[(reading,), character] = count * (OTHER_READING if rank else 1)
    for word, count in dictionary.items():
        if 1 < len(word) <= LONGEST_WORD and HANZI.fullmatch(word):
            counts[tuple(lazy_pinyin(word)), word] = count
    for word in (word for sentence in sentences for word in sentence if HANZI.fullmatch(word)):
        counts[tuple(lazy_pinyin(word)), word] += CORPUS_WEIGHT
    return counts


class InputMethod:
    """Ranks texts by the product of their words' frequencies."""

    def __init__(self, counts: Counts) -> None:
        total = sum(counts.values())
        self.words: dict[Syllables, list[tuple[str, float]]] = {}
        for reading, word in sorted(counts, key=counts.__getitem__, reverse=True):
            self.words.setdefault(reading, []).append((word, log(total / counts[reading, word])))
        known = [reading[0] for reading in self.words if len(reading) == 1]
        one = f"(?:{'|'.join(sorted(filter(str.isascii, known), key=len, reverse=True))})"
        # The longest syllable that leaves another, and by choice one that begins with a consonant.
        self.syllable = re.compile(rf"{one}(?=\b|(?![aeo]){one})|{one}(?={one})|{one}")

    def split(self, typed: str) -> Syllables:
        """Cut "nihao", "Nǐ hǎo" or "xi1'an1" into syllables."""
        text = unicodedata.normalize("NFKD", typed.lower()).replace("u\u0308", "v")
        text = re.sub(r"[\W\d_]+", " ", re.sub("[\u0300-\u036f]", "", text.replace("u:", "v")))
        text = re.sub("(?<=[ln])ue", "ve", text)
        if rest := self.syllable.sub(" ", text).split():
            raise tagger.InputError(f"{rest[0]!r} in {typed!r} is not pinyin. Check its spelling.")
        if not text.strip():
            raise tagger.InputError(f"{typed!r} has no syllables. Type some, such as nihao.")
        return tuple(self.syllable.findall(text))

    def candidates(self, syllables: Syllables, count: int = 1) -> list[str]:
        """Return the best texts, best first."""
        # A node: its character, its cost, and the joints by which it is entered and left. Joint 0
        # is a word boundary, and any other belongs to one word.
        layers: list[list[tuple[str, float, int, int]]] = [[] for _ in syllables]
        joint = 0
        for start in range(len(syllables)):
            for stop in range(start + 1, min(start + LONGEST_WORD, len(syllables)) + 1):
                for word, cost in self.words.get(syllables[start:stop], ())[:count]:
                    joint += 1
                    for place, character in enumerate(word, start):
                        joints = joint * (place > start), joint * (place < stop - 1)
                        layers[place].append((character, cost / len(word), *joints))

        steps, leaving = [], np.zeros(1)
        for layer in layers:
            costs, entering, onward = np.array([node[1:] for node in layer]).T
            steps.append(np.where(leaving[:, np.newaxis] == entering, costs, np.inf))
            leaving = onward
        # One text can be several runs of words, so ask for spares.
        routes = tagger.shortest_paths(steps, count * count)
        return list(dict.fromkeys(spell(layers, route.nodes) for route in routes))[:count]


def spell(layers: Sequence[Sequence[Any]], nodes: Any) -> str:
    """The characters along a path, whose first node is the start."""
    return "".join(layer[node][0] for layer, node in zip(layers, nodes[1:], strict=True))


def add_one_baseline(counts: Counts) -> Callable[[Syllables], str]:
    """Character bigrams from the same counts, with add-one smoothing."""
    homophones: dict[str, set[str]] = defaultdict(set)
    follows: dict[str, Counter[str]] = defaultdict(Counter)
    for (reading, word), count in counts.items():
        if count >= 1:
            for syllable, pair in zip(reading, pairwise("^" + word), strict=True):
                homophones[syllable].add(pair[1])
                follows[pair[0]][pair[1]] += round(count)
    layer = {syllable: sorted(found) for syllable, found in homophones.items()} | {"^": ["^"]}
    totals = defaultdict(int, {first: row.total() for first, row in follows.items()})
    size = len(set().union(*homophones.values()))

    @cache
    def step(before: str, after: str) -> Any:
        pairs = [[follows[a].get(b, 0) for b in layer[after]] for a in layer[before]]
        return np.log([[totals[a] + size] for a in layer[before]]) - np.log1p(pairs)

    def convert(syllables: Syllables) -> str:
        syllables = tuple(one if one in layer else "^" for one in syllables)
        route = tagger.shortest_path(step(*pair) for pair in pairwise(("^", *syllables)))
        return spell([layer[one] for one in syllables], route.nodes)

    return convert


def peer(search: Callable[..., Any], parameters: Any) -> Callable[[Syllables], str]:
    """One of Pinyin2Hanzi's two methods. A clause that it cannot convert gets no characters."""

    def convert(syllables: Syllables) -> str:
        spelled = [Pinyin2Hanzi.simplify_pinyin(syllable) for syllable in syllables]
        if not all(map(Pinyin2Hanzi.is_pinyin, spelled)):
            return ""
        found = search(parameters, spelled, path_num=1, log=True)
        return "".join(found[0].path) if found else ""

    return convert


def accuracy(convert: Callable[[Syllables], str], clauses: Sequence[str]) -> float:
    """The share of characters that come back from their pinyin."""
    outputs = [(convert(tuple(lazy_pinyin(clause))), clause) for clause in clauses]
    right = sum(sum(map(str.__eq__, output, clause)) for output, clause in outputs)
    return right / sum(map(len, clauses))


def read_dictionary() -> dict[str, int]:
    with jieba.get_dict_file() as lines:
        return {word.decode(): int(count) for word, count, _ in map(bytes.split, lines)}


def read_split(split: str) -> list[list[str]]:
    corpus = tagger.read_corpus(corpora.fetch("zh_gsdsimp"), split=split)
    return [[word for word, _ in sentence] for sentence in corpus]


@click.command(cls=Application)
@click.argument("typed", nargs=-1)
@click.option("--count", type=click.IntRange(1, 30), default=5, help="Candidates to show.")
@click.option("--test", type=INPUT_FILE, help="Chinese text to score on.  [default: GSDSimp test]")
@click.option("--slow-peer", is_flag=True, help="Also score Pinyin2Hanzi's HMM; it takes minutes.")
def main(typed: tuple[str, ...], count: int, test: Path | None, slow_peer: bool) -> None:
    """Convert TYPED pinyin, such as `nihao` or `ni hao`. Without it, measure accuracy."""
    counts = count_words(read_dictionary(), read_split("dev"))
    method = InputMethod(counts)
    if typed:
        for rank, text in enumerate(method.candidates(method.split(" ".join(typed)), count), 1):
            click.echo(f"{rank}. {text}")
        return

    text = test.read_text("utf-8") if test else "\n".join(map("".join, read_split("test")))
    clauses = [
        clause
        for clause in HANZI.findall(text)
        if all((syllable,) in method.words for syllable in lazy_pinyin(clause))
    ]
    if not clauses:
        raise tagger.InputError(f"{test} has no Chinese characters. Give Chinese text in UTF-8.")
    click.echo(f"Character accuracy on {len(clauses)} clauses, {len(''.join(clauses))} characters")
    systems: dict[str, Callable[[Syllables], str]] = {
        "word lattice": lambda syllables: method.candidates(syllables)[0],
        "add-one character bigrams": add_one_baseline(counts),
        "Pinyin2Hanzi, DAG": peer(Pinyin2Hanzi.dag, Pinyin2Hanzi.DefaultDagParams()),
    }
    if slow_peer:
        systems["Pinyin2Hanzi, HMM"] = peer(Pinyin2Hanzi.viterbi, Pinyin2Hanzi.DefaultHmmParams())
    for name, convert in systems.items():
        click.echo(f"  {name:26} {accuracy(convert, clauses):.1%}")

    if tens := [tuple(lazy_pinyin(clause[:10])) for clause in clauses if len(clause) >= 10]:
        began = time.process_time()
        for syllables in tens:
            method.candidates(syllables)
        click.echo(f"Ten syllables take {(time.process_time() - began) / len(tens) * 1e3:.2f} ms")


if __name__ == "__main__":
    main()
