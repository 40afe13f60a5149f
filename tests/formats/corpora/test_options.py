"""`--input` and `--layout`, and the errors that lead to them."""

import json

import pytest
from click.testing import CliRunner

from tagger import InputError
from tagger.cli import main
from tagger.cli.options import corpus_format_option
from tagger.formats.corpora.detect import FORMATS

ROWS = [
    ["1", "Geese", "goose", "x", "NOUN"],
    ["1", "flew", "fly", "y", "VERB"],
    ["2", "Gulls", "gull", "x", "NOUN"],
    ["2", "cried", "cry", "z", "VERB"],
]
LAYOUT = "sentence,form,lemma,_,upos"
EXPECTED = [[("Geese", "NOUN"), ("flew", "VERB")], [("Gulls", "NOUN"), ("cried", "VERB")]]


def table(rows, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("separator", "\t,; ")
@pytest.mark.parametrize(
    "top",
    [
        [],
        [["Satz", "Form", "Grundform", "Notiz", "Klasse"]],
        [["Birds"], ["V1", "V2", "V3", "V4", "V5"]],
        [["sentence", "lemma", "word", "pos", "label"]],
    ],
    ids=["no heading", "own names", "default names", "wrong names"],
)
def test_a_layout_names_the_columns_whatever_stands_above_them(read, top, separator):
    corpus = read(table(top + ROWS, separator), layout=LAYOUT)
    assert corpus == EXPECTED
    assert corpus[1].morphology == {"lemma": ["gull", "cry"]}


def test_a_layout_may_be_a_list_and_may_stop_short(read):
    corpus = read(table(ROWS), layout=["Sentence", "form", "_", "xpos"])
    assert corpus[0].tagsets == {"xpos": ["x", "y"]}


def test_the_error_shows_the_first_rows_and_a_layout_that_reads_them(read):
    text = table([row[1:3] + row[4:] for row in ROWS])
    with pytest.raises(InputError, match=r"begins 'Geese \| goose \| NOUN', 'flew") as caught:
        read(text)
    layout = str(caught.value).rpartition("--layout ")[2].rstrip(".")
    assert read(text, layout=layout) == [EXPECTED[0] + EXPECTED[1]]


def test_a_layout_puts_the_tags_first(read):
    text = "DT\tThe\nNN\tferry\nVBD\tleft\n"
    with pytest.raises(InputError, match=r"swapped.*--layout tag,form"):
        read(text)
    assert read(text, layout="tag,form") == [[("The", "DT"), ("ferry", "NN"), ("left", "VBD")]]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("slash", "a_b/x_Y c_d/z_W\n", [("a_b", "x_Y"), ("c_d", "z_W")]),
        ("underscore", "a/b_X c/d_Y\n", [("a/b", "X"), ("c/d", "Y")]),
        ("columns", "ka n\nro v\n", [("ka", "n"), ("ro", "v")]),
        ("csv", "a/b;n\n", [("a/b", "n")]),
        ("vrt", "a&amp;b\tn\n", [("a&b", "n")]),
        ("tsv", "a&amp;b\tn\n", [("a&amp;b", "n")]),
    ],
)
def test_a_named_format_outranks_the_lines_and_the_extension(read, name, text, expected):
    assert read(text, "corpus.conllu", format=name) == [expected]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "excel"}, "no format 'excel'. Use conllu, "),
        ({"layout": "form,pos"}, "'pos' is no column"),
        ({"layout": "form,upos,upos"}, "upos twice"),
        ({"layout": "lemma,upos"}, "needs form"),
        ({"layout": "form,_"}, "something to learn"),
        ({"layout": LAYOUT + ",feats"}, "names 6 columns, but the table has 5"),
        ({"layout": LAYOUT, "format": "jsonl"}, "a layout is for tables"),
    ],
)
def test_options_that_cannot_be_right(read, options, message):
    with pytest.raises(InputError, match=message):
        read(table(ROWS), **options)


def test_the_help_names_every_format():
    (option,) = corpus_format_option(lambda: None).__click_params__
    assert [name for name in FORMATS if name not in option.help] == []


def test_every_command_that_reads_a_corpus_takes_both(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "birds.dat").write_text(table(ROWS * 3, ";"))

    def run(command, *options):
        arguments = [command, "birds.dat", *options]
        refused = CliRunner().invoke(main, arguments)
        assert (refused.exit_code, "--layout" in refused.stderr) == (1, True)
        done = CliRunner().invoke(main, [*arguments, "--input", "csv", "--layout", LAYOUT])
        assert done.exit_code == 0, done.output
        return done.stdout

    run("train", "-o", "model")
    assert json.loads(run("evaluate", "-m", "model", "--json"))["lemmas"]["correct"] == 12
    assert json.loads(run("crossval", "--folds", "2", "--json"))["mean"] == 1
    assert json.loads(run("suspects", "--json")) == []


def test_glosses_are_not_taken_for_tags(read):
    text = "".join(f"ka{letter}\t{letter}word\tN\n\n" for letter in "abcdefghijmnopqrstuv")
    with pytest.raises(InputError, match=r"holds words too.*--layout form,_,tag"):
        read(text)
    assert read(text, layout="form,_,tag")[0] == [("kaa", "N")]


def test_our_own_columns_may_be_moved_before_the_sentence_numbers(read):
    text = "label,upos,sentence,form\ngood,NOUN,1,Geese\ngood,VERB,1,flew\n"
    assert [sentence.tagsets for sentence in read(text)] == [{"upos": ["NOUN", "VERB"]}]
