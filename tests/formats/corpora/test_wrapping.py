"""Text of word/TAG whose lines are not its sentences."""

import textwrap

import pytest

from tagger import InputError

LINES = [
    f"The/DT ferry/NN {'very/RB ' * count}slowly/RB left/VBD the/DT harbour/NN ./."
    for count in (12, 0, 20, 7, 30, 1) * 3
]
SENTENCES = [[tuple(item.split("/")) for item in line.split()] for line in LINES]


def wrapped(blocks, between):
    return between.join(textwrap.fill(block, 72) for block in blocks) + "\n"


@pytest.mark.parametrize("mark", "/_")
def test_wrapped_sentences_end_at_blank_lines(read, mark):
    corpus = read(wrapped(LINES, "\n\n").replace("/", mark), format="wrapped")
    assert corpus == SENTENCES and [sentence.line for sentence in corpus[:2]] == [1, 5]


def test_a_language_without_full_stops(read):
    text = wrapped([line.removesuffix(" ./.") for line in LINES * 3], "\n\n")
    assert read(text, format="wrapped") == [sentence[:-1] for sentence in SENTENCES * 3]


@pytest.mark.parametrize(
    "text",
    [
        wrapped(LINES, "\n\n"),
        wrapped(LINES, "\n"),
        wrapped([" ".join(LINES)], ""),
        wrapped([" ".join(LINES[:3])] * 4, "\n\n"),
    ],
    ids=["blocks", "no blank lines", "running text", "paragraphs"],
)
def test_wrapped_text_needs_its_format_named(read, text):
    with pytest.raises(InputError, match=r"line 1: the lines look wrapped.*--input wrapped"):
        read(text)
    assert len(read(text, format="slash")) == sum(map(bool, text.splitlines()))


def test_a_paragraph_on_each_line_is_refused(read):
    with pytest.raises(InputError, match="line 1: what is marked as one sentence holds about 18"):
        read((" ".join(LINES) + "\n") * 2)


@pytest.mark.parametrize(
    "lines",
    [
        ["Ferry/NN late/JJ", LINES[1], LINES[3], ""] * 9,
        ["a/X c/Y g/X " * 6, "t/X c/Y g/X " * 6] * 9,
        ["Late/JJ ./. Again/RB !/. Why/WRB ?/."] * 30,
    ],
    ids=["headlines", "sequences", "tweets"],
)
def test_other_lines_stay_as_they_are(read, lines):
    assert list(map(len, read("\n".join(lines)))) == [len(line.split()) for line in lines if line]
