"""Dictionaries and lexicons in each layout: clean, saved by a spreadsheet, and damaged."""

import csv
import gzip
import io

import pytest

from tagger import InputError, read_lexicon
from tagger.formats import streams
from tagger.formats.corpora.word_lists import read_word_list

LISTS = {
    "table": (
        "upos\tform\tfeats\tlemma\nNOUN\tgeese\tNumber=Plur\tgoose\nVERB\tsaw\t\tsee\n"
        "NOUN\tsaw\t_\t\nPROPN\tNew York\t_\tNew York\nNUM\t1,5\t_\t1,5\n",
        {
            "form": ["geese", "saw", "saw", "New York", "1,5"],
            "upos": ["NOUN", "VERB", "NOUN", "PROPN", "NUM"],
            "feats": ["Number=Plur", "_", "_", "_", "_"],
            "lemma": ["goose", "see", "_", "New York", "1,5"],
        },
    ),
    "treetagger": (
        "geese\tNNS goose\nsaw\tVBD see\tNN saw\nNew York\tNNP New York\nzorb\tNN -\n",
        {
            "form": ["geese", "saw", "saw", "New York", "zorb"],
            "tag": ["NNS", "VBD", "NN", "NNP", "NN"],
            "lemma": ["goose", "see", "saw", "New York", "_"],
        },
    ),
    "treetagger with tabs": (
        "went\tVBD\tgo\nsaw\tVBD\tsee\tNN\tsaw\nNew York\tNNP\tNew York\n",
        {
            "form": ["went", "saw", "saw", "New York"],
            "tag": ["VBD", "VBD", "NN", "NNP"],
            "lemma": ["go", "see", "saw", "New York"],
        },
    ),
    "unimorph": (
        "goose\tgeese\tN;PL\n\ngo\tgone\tV.PTCP;PST\ngo\twill go\tFUT;V\n",
        {
            "form": ["geese", "gone", "will go"],
            "lemma": ["goose", "go", "go"],
            "feats": ["N;PL", "V.PTCP;PST", "FUT;V"],
            "upos": ["NOUN", "VERB", "VERB"],
        },
    ),
    "tags": (
        "# my words\nbook\tNN VB\nNew York\tNNP\n,\t,\nsaw\tNN\tVBD\n",
        {
            "form": ["book", "book", "New York", ",", "saw", "saw"],
            "tag": ["NN", "VB", "NNP", ",", "NN", "VBD"],
        },
    ),
}
TAGS = ("NN", "NNP", "NNS", "VB", "VBD", ",")


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "words").write_bytes(text.encode())
        return tmp_path / "words"

    return save


def columns_of(path):
    columns = {}
    for entries in read_word_list(path):
        for name, values in entries.columns.items():
            columns.setdefault(name, []).extend(values)
    return columns


@pytest.mark.parametrize("name", LISTS)
def test_each_layout_in_pieces_of_any_size(tmp_path, monkeypatch, name):
    text, expected = LISTS[name]
    monkeypatch.setattr(streams, "CHUNK_BYTES", 7)
    monkeypatch.setattr("tagger.formats.corpora.source.SAMPLE_LENGTH", 60)
    (tmp_path / "words.gz").write_bytes(gzip.compress(text.encode()))
    assert columns_of(tmp_path / "words.gz") == expected


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("name", LISTS)
def test_a_list_that_a_spreadsheet_saved_reads_as_the_clean_one(saved, name, separator, quoting):
    text, expected = LISTS[name]
    rows = [line.split("\t") for line in text.splitlines()] + [[]]
    if name == "table":
        rows = [["My words"], [], [cell.title() for cell in rows[0]], *rows[1:]]
    width, written = max(map(len, rows)) + 1, io.StringIO()
    writer = csv.writer(written, delimiter=separator, quoting=quoting)
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    assert columns_of(saved("\ufeff" + written.getvalue())) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("form\tlemma\ngeese\tgoose\nmice\n", "line 3: the heading has 2 cells, and 'mice' has 1"),
        ("form,lemma\ngeese,goose\n1,5,1,5\n", "line 3: the heading has 2 cells, .* has 4"),
        ("form\tlemma\ngeese\tgoose\n\tmouse\n", "line 3: this entry has no word"),
        ("form\tlemma\tupos\ngeese\tgoose\tNOUN\nmice\tNOUN\n", "line 3: .* place of its lemma"),
        ("form\tlemma\tupos\ngeese\tNOUN\tgoose\n", "line 2: .* place of its lemma"),
        ("form\tlema\tupos\ngeese\tgoose\tNOUN\n", "line 1: .* Did you mean lemma"),
        ("geese\tNNS goose\nwent\tVBD go\nmice\tNNS\n", "line 3: 'mice' should have pairs"),
        ("geese\tNNS goose\nwent\tVBD go\nbook\tNN VB\n", "line 3: .* place of its lemma"),
        ("goose\tgeese\tN;PL\ngo\twent\tV;PST\nmice\tN;PL\n", "line 3: .* a lemma, a word and"),
        ("geese\tgoose\nmice\tmouse\n", "line 1: the second column .* Add a first line"),
        ("geese\tgoose\tNOUN\nmice\tmouse\tNOUN\n", "line 1: the second column"),
        ("NOUN\tgeese\nVERB\twent\n", "line 1: the first column"),
        ("NNS goose\tgeese\nVBD go\twent\n", "line 1: the first column"),
        ("geese\nmice\n", "line 1: 'geese' has no tag"),
    ],
    ids=range(14),
)
def test_a_damaged_or_mislaid_list_is_refused_with_its_line(saved, text, message):
    with pytest.raises(InputError, match=f"words, {message}"):
        columns_of(saved(text))


def test_a_missing_list_is_refused_and_an_empty_one_has_no_entries(saved, tmp_path):
    with pytest.raises(InputError, match="lost: cannot open"):
        columns_of(tmp_path / "lost")
    assert columns_of(saved("")) == columns_of(saved("form\tlemma\n")) == {}


def test_a_cell_may_have_several_tags_and_other_columns_are_passed_over(saved):
    columns = columns_of(saved("word,gloss,tags,lemma\nsaws,tool,NNS VBZ,saw\n"))
    assert columns == {"form": ["saws"] * 2, "tag": ["NNS", "VBZ"], "lemma": ["saw"] * 2}


def test_a_lexicon_carries_all_but_the_features_of_unimorph(saved):
    lexicon = read_lexicon(saved(LISTS["treetagger"][0]), TAGS)
    assert lexicon["saw"] == ({"tag": "VBD", "lemma": "see"}, {"tag": "NN", "lemma": "saw"})
    lexicon = read_lexicon(saved(LISTS["unimorph"][0]), ["NOUN", "VERB"])
    assert lexicon["geese"] == ({"upos": "NOUN", "lemma": "goose"},)
    lexicon = read_lexicon(saved(LISTS["table"][0] + "_\tvoid\t_\t_\n"), TAGS)
    assert lexicon["geese"] == ({"upos": "NOUN", "feats": "Number=Plur", "lemma": "goose"},)
    assert lexicon["saw"] == ({"upos": "VERB", "lemma": "see"}, {"upos": "NOUN"})
    assert "void" not in lexicon


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("book\tNN VBX\n", "line 1: the model has no tag 'VBX'"),
        ("book\tNN\tvb\n", "line 1: the model has no tag 'vb'"),
        ("geese\tNNS goose\nwent\tVBX go\n", "line 2: the model has no tag 'VBX'"),
        ("form\txpos\nbook\tNX\n", "line 2: the model has no tag 'NX'"),
        ("form\tupos\nbook\tNUON\n", "line 2: the model has no tag 'NUON'"),
        ("form\tfeats\nbooks\tplural\n", "line 2: 'plural' is not FEATS"),
    ],
)
def test_a_mistyped_tag_in_a_lexicon_is_no_lemma(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(saved(text), TAGS)


@pytest.mark.parametrize("heading", ["form\tupos\tlemma\n", ""])
@pytest.mark.parametrize("missing", ["#N/A", "NA", "<unknown>"])
def test_a_missing_value_is_no_lemma(tmp_path, heading, missing):
    path = tmp_path / "words.tsv"
    rows = f"saw\tVERB\tsee\nran\tVERB\trun\nzorbed\tVERB\t{missing}\nNA\tPROPN\tNA\n"
    path.write_text(heading + rows)
    (entries,) = read_word_list(path)
    assert entries.columns["lemma"] == ["see", "run", "_", "NA"]
