"""What each writer writes, and that it reads back in."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.document import Document, Tagging
from tagger.formats import columns, conllu, jsonl, slash
from tagger.formats._rows import render
from tagger.formats._scan import slices, split_tokens, split_vertical
from tagger.formats.streams import Piece


def tagged_as(tags, columns, *rest):
    extras = dict(zip(("probabilities", "alternatives", "nbest"), rest, strict=False))
    return Document([], None, columns=columns or {"xpos": tags}, **extras)


WRITERS = {"txt": slash.write, "tsv": columns.write, "conllu": conllu.write, "jsonl": jsonl.write}
PIECE = Piece('Go "\nOn\n', "a.txt", offset=100)
BATCH = split_tokens(PIECE.text)
TAGS = ["VB", "''", "IN"]
FULL = tagged_as(
    TAGS,
    {"xpos": TAGS},
    [0.75, 1.0, 0.99996],
    [(("NN", 0.25),), (), ()],
    [[Tagging(TAGS[:2], -0.25), Tagging(["NN", "''"], -1.5)], [Tagging(["IN"], -1e-9)]],
)

awkward = st.sampled_from(["1/2", "#", "_", '"', "(", "/", "\\", "a_b", "<s>", "=1+1", "1", "x y"])
words = awkward | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6)
tags = st.sampled_from(["NN", "PRP$", "#", ",", "``", "-LRB-", "N/A", "A|B", "名詞", "Z:---"])
corpora = st.lists(st.lists(st.tuples(words, tags), min_size=1, max_size=5), min_size=1, max_size=4)


@pytest.mark.parametrize("suffix", WRITERS)
@given(corpus=corpora, probabilities=st.booleans(), nbest=st.booleans())
def test_every_format_reads_back_in(read, suffix, corpus, probabilities, nbest):
    text = "\n\n".join("\n".join(word for word, _ in sentence) for sentence in corpus)
    paths = [[tag for _, tag in sentence] for sentence in corpus]
    flat = [tag for path in paths for tag in path]
    tagged = tagged_as(flat, {"xpos": flat})
    if probabilities:
        others = [(("VB", 0.5),) if index % 2 else () for index in range(len(flat))]
        tagged = tagged._replace(probabilities=[0.5] * len(flat), alternatives=others)
    if nbest:
        best = [
            [Tagging(path, -0.1), Tagging(["VB"] * len(path), -3)][: len(path)] for path in paths
        ]
        tagged = tagged._replace(nbest=best)
    written = WRITERS[suffix](Piece(text, "file"), split_vertical(text), tagged)
    assert read(conllu.number_sentences(written, 1)[0], f"out.{suffix}") == corpus


@pytest.mark.parametrize("suffix", WRITERS)
def test_no_sentences_give_no_output(suffix):
    nothing = tagged_as([], {"xpos": []}, [], [], [])
    assert WRITERS[suffix](Piece(" \n", "file"), split_tokens(" \n"), nothing) == b""


def test_slash():
    assert slash.write(PIECE, BATCH, tagged_as(TAGS, {})) == b"Go/VB \"/''\nOn/IN\n"
    assert slash.write(PIECE, BATCH, FULL).decode().split("\n") == [
        "Go/VB/0.7500 \"/''/1.0000\t1\t-0.2500",
        "Go/NN \"/''\t2\t-1.5000",
        "",
        "On/IN/1.0000\t1\t0.0000",
        "",
        "",
    ]


def test_tsv():
    assert columns.write(PIECE, BATCH, tagged_as(TAGS, {})) == b"Go\tVB\n\"\t''\n\nOn\tIN\n\n"
    assert columns.write(PIECE, BATCH, FULL).decode().split("\n")[:4] == [
        "Go\tVB\t0.7500\tNN:0.2500\tVB\t-0.2500\tNN\t-1.5000",
        "\"\t''\t1.0000\t_\t''\t-0.2500\t''\t-1.5000",
        "",
        "On\tIN\t1.0000\t_\tIN\t0.0000",
    ]


def test_jsonl():
    first, second = map(json.loads, jsonl.write(PIECE, BATCH, FULL).splitlines())
    assert first["source"] == "a.txt"
    assert first["tokens"][0] == {
        **{"text": "Go", "start": 100, "end": 102, "tag": "VB"},
        **{"probability": 0.75, "alternatives": {"NN": 0.25}},
    }
    assert first["nbest"][1] == {"tags": ["NN", "''"], "log_prob": -1.5}
    assert second["tokens"][0]["start"] == 105


def test_conllu_has_text_spacing_and_ranges():
    text = "I\r\n  shouldn't've, 5km l'eau 你好"
    starts = np.array([0, 5, 11, 14, 17, 19, 20, 23, 25, 29, 30])
    ends = np.array([1, 11, 14, 17, 18, 20, 22, 25, 28, 30, 31])
    batch = Document(slices(text, starts, ends), np.array([0, 11]), starts, ends)
    tagged = tagged_as(["x"] * 11, {"xpos": ["x"] * 11, "upos": ["X"] * 11})
    written, following = conllu.number_sentences(conllu.write(PIECE, batch, tagged), 7)
    lines = written.decode().splitlines()
    assert lines[:3] == [
        "# sent_id = 7",
        "# text = I shouldn't've, 5km l'eau 你好",
        "1\tI\t_\tX\tx\t_\t_\t_\t_\t_",
    ]
    rows = [line.split("\t") for line in lines[2:-1]]
    assert [row[0] for row in rows if "-" in row[0]] == ["2-4"]
    assert [row[1] for row in rows if row[9] == "SpaceAfter=No"] == [
        "shouldn't've",
        "5",
        "l'",
        "你",
    ]
    assert following == 8


@given(st.integers(0, 2**62), st.floats(-1e6, 1e6))
def test_numbers(whole, real):
    written = render(np.array([0, 1]), [np.array([whole]), " ", np.array([real])]).split()
    assert written[0] == b"%d" % whole
    assert float(written[1]) == pytest.approx(real, abs=5.1e-5)


def test_a_short_column_is_refused():
    with pytest.raises(ValueError, match="1 items for 2 rows"):
        render(np.array([0, 2]), [["only"]])


@given(st.text("ab\t\n\r \u3000", max_size=30))
def test_tokens_are_what_str_split_gives(text):
    batch = split_tokens(text)
    expected = [line.split() for line in text.split("\n") if line.strip()]
    assert batch.words == [word for line in expected for word in line]
    assert np.diff(batch.offsets).tolist() == list(map(len, expected))


def test_words_with_spaces():
    assert split_tokens("10\u00a0000\u00a0km").words == ["10\u00a0000", "km"]
    batch = split_vertical("\nNew York \tNNP\r\n#\n \n\nGo")
    assert (batch.words, batch.offsets.tolist()) == (["New York", "#", "Go"], [0, 2, 3])
