"""What each writer writes, and that it reads back in."""

import json
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.columns import Table, column_of
from tagger.document import Document, Tagging
from tagger.formats._scan import split_tokens, split_vertical
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.outputs import OUTPUTS, _rows
from tagger.formats.outputs._rows import LABEL, NEXT_LABEL, Escape, Escaped, fill_in, render
from tagger.formats.outputs.output import Output
from tagger.formats.streams import Piece

FORMATS = {entry.suffixes[0]: name for name, entry in OUTPUTS.items() if not entry.needs_input}


def written(tagged, output_format, columns=("form", "tag"), name="a.txt"):
    """Write a Document as the first passage of a file, with 100 characters before it."""
    source = Source(Path(name), output_format=output_format)
    passage = Passage(source, Piece(tagged.text or "", name, offset=100))
    output = Output(list(tagged.coded), columns)
    part = output.write(passage, Tokenized(tagged), tagged)
    return b"".join(output.stream([source]).add(source, [part])).decode()


TAGS = ["VB", "''", "IN"]
PLAIN = split_tokens('Go "\nOn\n').replace(columns={"xpos": TAGS})
FULL = PLAIN.replace(
    probabilities=[0.75, 1.0, 0.99996],
    alternatives=[(("NN", 0.25),), (), ()],
    nbest=[[Tagging(TAGS[:2], -0.25), Tagging(["NN", "''"], -1.5)], [Tagging(["IN"], -1e-9)]],
)
FRENCH = Document(
    ["de", "le", "pays", "do", "n't", "commit-\r\ntee", "!"],
    np.array([0, 3, 7]),
    starts=np.array([0, 0, 4, 8, 10, 14, 26]),
    ends=np.array([2, 2, 8, 10, 13, 26, 27]),
    text="du\n paysdon't commit-\r\ntee!",
    ranges=np.array([[0, 2], [3, 5]]),
    columns={
        "upos": ["ADP", "DET", "NOUN", "AUX", "PART", "NOUN", "PUNCT"],
        "lemma": ["de", "le", "pays", "do", "not", "commit-\r\ntee", "!"],
    },
)

awkward = st.sampled_from(["1/2", "#", "_", '"', "(", "/", "\\", "a_b", "<s>", "=1+1", "1", "x y"])
words = awkward | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6
).filter(lambda word: unicodedata.is_normalized("NFC", word))
tags = st.sampled_from(["NN", "PRP$", "#", ",", "``", "-LRB-", "N/A", "A|B", "名詞", "Z:---"])
corpora = st.lists(st.lists(st.tuples(words, tags), min_size=1, max_size=5), min_size=1, max_size=4)


@pytest.mark.parametrize("suffix", FORMATS)
@given(corpus=corpora, probabilities=st.booleans(), nbest=st.booleans())
def test_every_format_reads_back_in(read, suffix, corpus, probabilities, nbest):
    text = "\n\n".join("\n".join(word for word, _ in sentence) for sentence in corpus)
    paths = [[tag for _, tag in sentence] for sentence in corpus]
    flat = [tag for path in paths for tag in path]
    tagged = split_vertical(text).replace(columns={"xpos": flat})
    if probabilities:
        others = [(("VB", 0.5),) if index % 2 else () for index in range(len(flat))]
        tagged = tagged.replace(probabilities=[0.5] * len(flat), alternatives=others)
    if nbest:
        best = [
            [Tagging(path, -0.1), Tagging(["VB"] * len(path), -3)][: len(path)] for path in paths
        ]
        tagged = tagged.replace(nbest=best)
    assert read(written(tagged, FORMATS[suffix]), f"out{suffix}") == corpus


def test_slash():
    assert written(PLAIN, "slash") == "Go/VB \"/''\nOn/IN\n"
    assert written(FULL, "slash").split("\n") == [
        "Go/VB/0.7500 \"/''/1.0000\t1\t-0.2500",
        "Go/NN \"/''\t2\t-1.5000",
        "",
        "On/IN/1.0000\t1\t0.0000",
        "",
        "",
    ]


def test_tsv():
    assert written(PLAIN, "tsv") == "Go\tVB\n\"\t''\n\nOn\tIN\n\n"
    assert written(FULL, "tsv").split("\n")[:4] == [
        "Go\tVB\t0.7500\tNN:0.2500\tVB\t-0.2500\tNN\t-1.5000",
        "\"\t''\t1.0000\t_\t''\t-0.2500\t''\t-1.5000",
        "",
        "On\tIN\t1.0000\t_\tIN\t0.0000",
    ]


def test_jsonl():
    first, second = map(json.loads, written(FULL, "jsonl").splitlines())
    assert first["source"] == "a.txt"
    assert first["tokens"][0] == {
        **{"text": "Go", "start": 100, "end": 102, "tag": "VB"},
        **{"probability": 0.75, "alternatives": {"NN": 0.25}},
    }
    assert first["nbest"][1] == {"tags": ["NN", "''"], "log_prob": -1.5}
    assert second["tokens"][0]["start"] == 105


def test_conllu_has_text_spacing_and_ranges(faults_of_conllu):
    text = written(FRENCH, "conllu", ["lemma", "upos"], "my file")
    assert text.replace("\t_", "").replace("\t", " ").splitlines() == [
        *("# newdoc id = my_file", "# newpar", "# sent_id = 1", "# text = du pays"),
        *("1-2 du", "1 de de ADP", "2 le le DET", "3 pays pays NOUN SpaceAfter=No", ""),
        *("# sent_id = 2", "# text = don't commit-tee!", "1-2 don't", "1 do do AUX"),
        *("2 n't not PART", "3 commit-tee commit-tee NOUN SpaceAfter=No", "4 ! ! PUNCT", ""),
    ]
    assert faults_of_conllu(text) == []


def test_flat_formats_join_the_words_of_a_token():
    tags = FRENCH.columns["upos"]
    nbest = [[Tagging(tags[:3], -1.0)], [Tagging(tags[3:], -2.0)]]
    full = FRENCH.replace(probabilities=[0.5] * 7, alternatives=[(("X", 0.5),)] * 7, nbest=nbest)
    assert written(FRENCH, "slash").splitlines() == [
        "du/ADP+DET pays/NOUN",
        "do/AUX n't/PART commit-tee/NOUN !/PUNCT",
    ]
    text = written(full, "tsv", ["form", "tag", "lemma"])
    assert text.startswith("du\tADP+DET\tde+le\t0.2500\t_\tADP+DET\t-1.0000\npays\tNOUN")


@pytest.mark.parametrize(
    ("word", "expected"), [("gia \r\n đình", "gia đình"), ("北\n极", "北极"), ("<a\tb>", "<a b>")]
)
def test_a_word_stays_on_its_line_and_in_its_column(word, expected):
    tagged = Document([word], np.array([0, 1]), columns={"xpos": ["X"]})
    assert written(tagged, "tsv") == f"{expected}\tX\n\n"


@given(st.integers(0, 2**62), st.floats(-1e6, 1e6))
def test_numbers(whole, real):
    written = render(np.array([0, 1]), [np.array([whole]), " ", np.array([real])]).split()
    assert written[0] == b"%d" % whole
    assert float(written[1]) == pytest.approx(real, abs=5.1e-5)


def test_a_string_is_escaped_once_for_each_table():
    calls = []
    escape = Escape("&", lambda text: calls.append(text) or text.upper())
    words = ["a&b", "é", "x" * 40, "a&b", "ж"]
    for table in (first := Table(), first, Table()):
        column = Escaped(column_of(words, table), escape)
        assert render(np.array([0, 5]), [column], between=" ").decode() == f"A&B é {'x' * 40} A&B Ж"
    assert calls == ["a&b", "ж"] * 2


def test_labels_are_filled_in_a_little_at_a_time(monkeypatch):
    monkeypatch.setattr(_rows, "FILLED_BYTES", 3)
    body = f"{NEXT_LABEL}{LABEL}a {LABEL}b {NEXT_LABEL}{LABEL}c".encode()
    assert list(fill_in(body, iter([b"one:", b"two:"]))) == [b"one:", b"a one:", b"b two:", b"c"]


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
