"""How many planted errors does `tagger.suspects` put in its top places?

Run: python -m experiments.suspects
"""

import random
from collections import defaultdict
from collections.abc import Iterator

import corpora
import tagger
from experiments.accuracy import OUT, publish_table
from tagger.sentences import Corpus

TREEBANKS = {"French Sequoia": "fr_sequoia", "Turkish IMST": "tr_imst"}
SHARE = 0.01
SEED = 1  # the method's constants were chosen with other errors


def plant(corpus: Corpus, seed: int) -> set[tuple[int, int]]:
    """Change some UPOS tags, and return their sentences and positions, from 1.

    The new tag is one that the word has elsewhere, or failing that the tag of a random other word.
    """
    generator = random.Random(seed)
    tokens = [
        (sentence, position, word.lower(), tag)
        for sentence, pairs in enumerate(corpus)
        for position, ((word, _), tag) in enumerate(zip(pairs, pairs.tagsets["upos"], strict=True))
    ]
    tags_of = defaultdict(set)
    for *_, word, tag in tokens:
        tags_of[word].add(tag)

    changed = generator.sample(tokens, round(SHARE * len(tokens)))
    for sentence, position, word, tag in changed:
        choices = sorted(tags_of[word] - {tag}) or [other for *_, other in tokens if other != tag]
        column = list(corpus[sentence].tagsets["upos"])
        column[position] = generator.choice(choices)
        corpus[sentence].tagsets = {**corpus[sentence].tagsets, "upos": column}
    return {(sentence + 1, position + 1) for sentence, position, *_ in changed}


def shares_found(corpus: Corpus, seed: int = SEED) -> Iterator[float]:
    """With all the treebank's columns, and then with nothing but words and UPOS."""
    planted = plant(corpus, seed)
    bare = [
        [(word, tag) for (word, _), tag in zip(pairs, pairs.tagsets["upos"], strict=True)]
        for pairs in corpus
    ]
    for version in (corpus, bare):
        found = tagger.suspects(version, top=len(planted))
        yield len(planted & {(each.sentence, each.position) for each in found}) / len(planted)


if __name__ == "__main__":
    rows = []
    for title, name in TREEBANKS.items():
        treebank = tagger.read_corpus(corpora.fetch(name))
        shares = [f"{100 * share:.1f}" for share in shares_found(treebank)]
        rows.append([title, f"{sum(map(len, treebank)):,}", *shares])
    publish_table(OUT / "suspects.md", ["Train split", "Words", "CoNLL-U %", "Tags alone %"], rows)
