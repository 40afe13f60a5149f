"""The pairing of words, against the scorer of Universal Dependencies."""

import io
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from udtools import udeval

from tagger.document import Document
from tagger.evaluation.scores.alignment import UNPAIRED, align, place

TEXT = "abaabbab"


@st.composite
def cuttings(draw):
    """The text as tokens, each a start, an end, and its words."""
    bounds = sorted({0, len(TEXT), *draw(st.sets(st.integers(1, len(TEXT))))})
    parts = st.lists(st.sampled_from(["a", "A", "b", "ab"]), min_size=2, max_size=3)
    return [
        (start, end, draw(st.just([TEXT[start:end]]) | parts)) for start, end in pairwise(bounds)
    ]


def placed(tokens):
    words, spans, ranges = [], [], []
    for start, end, parts in tokens:
        ranges += [(len(words), len(words) + len(parts))] * (len(parts) > 1)
        spans += [(start, end)] * len(parts)
        words += parts
    starts, ends = np.array(spans).T
    document = Document(
        words, np.array([0, len(words)]), starts, ends, TEXT, ranges=np.array(ranges)
    )
    return place(document, 0)[0]


def loaded(tokens, tags):
    lines, number = [], 0
    for start, end, parts in tokens:
        if len(parts) > 1:
            lines.append(f"{number + 1}-{number + len(parts)}\t{TEXT[start:end]}" + "\t_" * 8)
        for part in parts:
            lines.append(f"{number + 1}\t{part}\t_\t{tags[number]}\t_\t_\t{number}\t_\t_\t_")
            number += 1
    return udeval.load_conllu(io.StringIO("\n".join(lines) + "\n\n"), "test", {})


@settings(max_examples=400)
@given(cuttings(), cuttings())
def test_the_same_words_pair_up(gold, found):
    words = placed(found)
    partners = align(placed(gold), words)
    # Each gold word is tagged with its partner's number, so only the same pairs score.
    scores = udeval.evaluate(loaded(gold, partners), loaded(found, range(len(words))))
    paired = len(partners) - partners.count(UNPAIRED)
    assert (scores["Words"].correct, scores["UPOS"].correct) == (paired, paired)
