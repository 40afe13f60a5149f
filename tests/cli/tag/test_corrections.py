"""`tagger tag` on files that have been tagged before, and perhaps corrected."""

import csv
import io
import json

import pytest

import tagger

ALL = ["--columns", "form,lemma,upos,xpos,feats"]
TEXT = "I didn't see geese. They flew.\n\nGo home!"


@pytest.fixture
def english(run):
    return lambda *arguments, **options: run("-m", "bundled", *arguments, **options)


@pytest.fixture(scope="module")
def french_file(tmp_path_factory, need_data):
    path = tmp_path_factory.mktemp("french") / "french.tagger"
    tagger.train(tagger.read_corpus(need_data("fr_sequoia"), split="dev")).save(path)
    return path


@pytest.fixture
def french(run, french_file):
    return lambda *arguments, **options: run("-m", french_file, *arguments, **options)


def rows_of(table):
    return list(csv.DictReader(io.StringIO(table)))


def words_of(conllu):
    """The form, lemma, UPOS, XPOS and FEATS of each line."""
    return [line.split("\t")[1:6] for line in conllu.splitlines() if line[:1].isdigit()]


def test_a_table_with_every_column_says_how_its_words_are_spaced(english):
    rows = rows_of(english("--format", "csv", *ALL, stdin=TEXT))
    assert [(row["form"], row["misc"]) for row in rows if row["misc"]] == [
        ("I", "NewPar=Yes"),
        ("did", "SpaceAfter=No|Token=didn't"),
        ("geese", "SpaceAfter=No"),
        ("flew", "SpaceAfter=No"),
        ("Go", "NewPar=Yes"),
        ("home", "SpaceAfter=No"),
    ]
    assert "misc" not in english("--format", "csv", stdin=TEXT)


def test_a_row_of_several_words_names_them(french):
    columns = ["--columns", "form,lemma,upos,feats"]
    row = rows_of(french("--format", "csv", *columns, stdin="Il va au marché."))[2]
    assert (row["form"], row["upos"], row["misc"]) == ("au", "ADP+DET", "Words=à+le")
    token = json.loads(french("--format", "jsonl", stdin="Il va au marché."))["tokens"][2]
    assert (token["text"], token["words"]) == ("au", ["à", "le"])


@pytest.mark.parametrize("language", ["english", "french"])
def test_conllu_and_its_table_turn_into_each_other(request, language):
    run = request.getfixturevalue(language)
    text = TEXT if language == "english" else "Il va au marché. L'eau dort.\n\nDu pain !"
    columns = ALL if language == "english" else ["--columns", "form,lemma,upos,feats"]
    conllu = run("--format", "conllu", stdin=text)
    table = run("--format", "csv", *columns, stdin=text)
    assert run("--input", "csv", "--format", "conllu", stdin=table) == conllu
    assert run("--input", "conllu", "--format", "csv", *columns, stdin=conllu) == table


@pytest.mark.parametrize("chunk", [5, 1000])
@pytest.mark.parametrize("name", ["csv", "jsonl"])
def test_our_own_output_is_tagged_again_in_its_place(english, monkeypatch, name, chunk):
    records = 'by,text\n@ann,"Geese flew. Go, =1!"\nLi,\nJo,Stop.\n'
    options = ["--input", "csv", "--field", "text", "--format", name, *ALL]
    plain, full = (english(*options, *more, stdin=records) for more in ([], ["--probabilities"]))
    monkeypatch.setattr("tagger.formats.streams.CHUNK_BYTES", chunk)
    assert english("--input", name, stdin=full.replace("VERB", "X").replace("goose", "")) == plain
    again = english("--input", name, "--probabilities", stdin=plain)
    parse = rows_of if name == "csv" else lambda text: list(map(json.loads, text.splitlines()))
    assert parse(again) == parse(full)


def test_bad_tokens_in_json_lines_are_refused_with_their_line(run):
    text = '{"tokens": [{"text": "Go"}]}\n{"tokens": [{"text": ""}]}\n'
    assert "line 2: each line should be like" in run("--input", "jsonl", stdin=text, status=1)


def test_new_tags_get_new_lemmas_and_features(english):
    stale = "1\tDogs\t_\t_\t_\t_\t_\t_\t_\t_\n2\tbark\tbark\t_\t_\tNumber=Sing\t_\t_\t_\t_\n"
    stale += "3\tloudly\t_\t_\t_\t_\t_\t_\t_\t_"
    dogs, bark, _ = words_of(english("--input", "conllu", stdin=stale))
    assert dogs == ["Dogs", "dog", "NOUN", "NNS", "Number=Plur"]
    assert bark[2] == "VERB" and "Number=Sing" not in bark[4] and "VerbForm=" in bark[4]
