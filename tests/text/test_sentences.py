import re

import pytest

from tagger import InputError
from tagger.document import MAX_TOKEN_LENGTH
from tagger.text import MAX_SENTENCE_LENGTH

# Each case is the text, with ¦ wherever a sentence ends.
CASES = [
    "Dr. J. R. Okafor met Mrs. Li.¦ They talked.",
    "We left at 5 p.m. Monday.¦ They left at 6 p.m.¦ Dana stayed.",
    "It is made by Acme Inc.¦ The U.S. Army buys it, as Acme Inc. shares show.",
    "Bring pens, paper, etc.¦ Kim has ink, etc. in stock.",
    "See No. 5 and pp. 10-12 (cf. Li et al. 2001).¦ I said no.¦ Dana left.",
    "So did I.¦ Dana met I. M. Pei.¦ It was plan B.¦ Nobody knew.",
    '"Is it open?" Dana asked.¦ "Stop!" Mr. Li cried.¦ "Yes!" he said.¦ "Go!"¦ The dog ran.',
    "She said, “Enough.”¦ (He nodded.)¦ ‘Fine.’¦ So it ended.",
    "He paused...¦ Then he spoke... softly . . . at last.¦ Really?!¦ Yes.",
    "1. Buy milk.¦ 2. Go home.¦ The score was 3.¦ 40 people left.",
    "it was late.¦ we went home!¦ was that wise?¦ no",
    "Alas! it was Yahoo! again.",
    "It closed in 1805.[6]¦ Nobody minded. [7] [8]¦ It reopened.",
    "Great! 😀¦ I ❤️ New York. :)¦ See you :-)¦ Bye",
    "It is at https://example.org/a¦ The rest is not.",
    "Notes¦\n----------¦\nThe space went missing.¦They never noticed Node.js.",
    "Done :) -------- --------¦ Next",
    "A heading¦\n\nand a line\nthat goes on¦\r\n \t\r\nand\r\non¦\r\rand on¦\u2029again",
    "他来了。¦她说：“好！”¦“走吧。”¦完了",
    "यह घर है।¦ वह नदी है।",
]


def sentences(batch, text):
    bounds = zip(batch.offsets, batch.offsets[1:], strict=False)
    return [text[batch.starts[first] : batch.ends[last - 1]] for first, last in bounds]


@pytest.mark.parametrize("case", CASES)
def test_english_sentences(english, case):
    text = case.replace("¦", "")
    assert sentences(english.split(text), text) == [part.strip() for part in case.split("¦")]


def test_a_stop_that_does_both_jobs_is_the_sentences(english, cut):
    text = "Is it the U.S.? It is the U.S. We like pens, etc."
    assert cut(english.split(text)) == "Is it the U.S. ? | It is the U.S . | We like pens , etc ."


def test_each_line_is_one_sentence(english, cut):
    text = "Go. Ask Acme Inc. The end\r\n  \n\nMr.\nLi"
    assert cut(english.split_lines(text)) == "Go . Ask Acme Inc. The end | Mr . | Li"


@pytest.mark.parametrize("text", ["", " \n\n ", "\ufeff"])
def test_blank_text_has_no_sentences(english, text):
    for batch in (english.split(text), english.split_lines(text)):
        assert (batch.words, batch.offsets.tolist()) == ([], [0])


def test_endless_prose_is_cut_but_a_line_is_not(english):
    text = "word " * (MAX_SENTENCE_LENGTH // 2)
    count = MAX_SENTENCE_LENGTH // 5
    assert english.split(text).offsets.tolist() == [0, count, 2 * count, 5 * count // 2]
    assert english.split_lines(text).offsets.tolist() == [0, 5 * count // 2]


@pytest.mark.parametrize("unit", ["x", ".", "a-", "a,"])
def test_text_without_a_space_has_a_limit(english, unit):
    longest = unit * (MAX_TOKEN_LENGTH // len(unit))
    assert "".join(english.split(longest).words) == longest
    with pytest.raises(InputError, match=re.escape(longest[:30]) + ".*100,000 characters"):
        english.split(f"Fine so far. {longest}{unit}")
