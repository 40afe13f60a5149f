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


def conllu_of(*rows):
    """A sentence of rows such as "rose _ VERB VBD _"."""
    cells = ([str(number), *row.split(), *"____"] for number, row in enumerate(rows, 1))
    return "".join("\t".join(row) + "\n" for row in cells) + "\n"


def test_lemmas_and_features_follow_the_tags_that_stay(english):
    text = conllu_of("rose rose VERB VBD Number=Sing") + conllu_of("rose _ NOUN NN _")
    verb, noun = words_of(english("--input", "conllu", "--columns", "lemma,feats", stdin=text))
    assert verb[:4] == ["rose", "rise", "VERB", "VBD"] and "Tense=Past" in verb[4]
    assert noun == ["rose", "rose", "NOUN", "NN", "Number=Sing"]


def test_kept_values_stay_even_if_the_model_lacks_them(english):
    text = conllu_of("Time _ VERB _ _", "flies _ _ _ _", "now mine _ MINE My=Own")
    time, _, now = words_of(english("--input", "conllu", "--keep", stdin=text))
    assert time[1:4] == ["time", "VERB", "VB"]
    assert now == ["now", "mine", "ADV", "MINE", "My=Own"]
    assert words_of(english("--input", "conllu", stdin=text))[2][1:4] == ["now", "ADV", "RB"]


@pytest.mark.parametrize(("her", "dance"), [("PRP$", "NOUN"), ("PRP", "VERB")])
def test_a_kept_tag_guides_its_neighbour(english, her, dance):
    text = conllu_of("I _ _ _ _", "watched _ _ _ _", f"her _ _ {her} _", "dance _ _ _ _")
    assert words_of(english("--input", "conllu", "--keep", stdin=text))[3][2] == dance


def test_a_corrected_table_keeps_its_values_and_its_own_columns(english):
    table = "Sentence;Form;UPOS;Lemma;my note\r\n1;rose;VERB;;sure\r\n2;rose;;Rosa ;\r\n"
    assert english("--input", "csv", "--keep", stdin="\ufeff" + table).splitlines() == [
        "sentence,form,upos,lemma,my note",
        "1,rose,VERB,rise,sure",
        f"2,rose,{english('--tagset', 'upos', stdin='rose').split('/')[1].strip()},Rosa,",
    ]


def test_corrected_json_lines_keep_their_values(english):
    options = ["--input", "jsonl", "--keep", "--columns", "tag,lemma"]
    line = {"id": 7, "tokens": [{"text": "rose", "tag": "VBD"}, {"text": "up", "lemma": "UP"}]}
    record = json.loads(english(*options, stdin=json.dumps(line)))
    assert (record["id"], record["tokens"][1]["lemma"]) == (7, "UP")
    assert record["tokens"][0] == {"text": "rose", "tag": "VBD", "lemma": "rise"}
    line["tokens"][0]["xpos"] = "NN"
    error = english(*options, stdin=json.dumps(line), status=1)
    assert "line 1: the tag and the xpos differ" in error


def test_values_that_the_model_cannot_give_are_kept_in_another_format(run):
    table = "sentence,form,lemma\n1,ferry,boat\n"
    written = run("--input", "csv", "--keep", "--format", "conllu", stdin=table)
    assert words_of(written) == [["ferry", "boat", "NOUN", "NN", "_"]]


def test_the_values_of_a_row_are_shared_among_its_words(french):
    table = "sentence,form,lemma,upos,misc\n1,du,de+mon,ADP+_,Words=de+le\n1,pain,,,\n"
    written = french("--input", "csv", "--keep", "--format", "conllu", stdin=table)
    rows = [row[:3] for row in words_of(written)[:3]]
    assert rows == [["du", "_", "_"], ["de", "de", "ADP"], ["le", "mon", "DET"]]


def test_keep_says_when_there_is_nothing_to_keep(run):
    assert run("--keep", stdin="ferry") == "ferry/NN\n" and "no values" in run.stderr


def test_a_lexicon_gives_lemmas_and_features(english, tmp_path):
    (tmp_path / "mine.tsv").write_text("form\tlemma\tupos\tfeats\nkine\tcow\tNOUN\tNumber=Plur\n")
    written = english("--lexicon", "mine.tsv", "--format", "conllu", stdin="The kine graze.")
    kine = words_of(written)[1]
    assert (kine[1], kine[2], kine[4]) == ("cow", "NOUN", "Number=Plur")


DOUBTFUL = "The dog is here. I didn't see blick zorp.\n\nThe dog is here. Glorp snarf, we said."


@pytest.mark.parametrize("layout", ["text", "conllu"])
def test_the_sentences_to_review_are_written_with_their_doubtful_words_marked(
    english, tmp_path, faults_of_conllu, layout
):
    text = DOUBTFUL if layout == "text" else english("--format", "conllu", stdin=DOUBTFUL)
    conllu = english("--input", layout, "--review", 2, "--format", "conllu", stdin=text)
    texts = {line for line in conllu.splitlines() if line.startswith("# text")}
    assert texts == {"# text = I didn't see blick zorp.", "# text = Glorp snarf, we said."}
    assert faults_of_conllu(conllu) == [] and conllu.count("# newpar") == 2
    assert "Check=Yes" not in english("--input", "conllu", "--keep", stdin=conllu)

    english("--input", layout, "--review", 2, "-o", "review.csv", stdin=text)
    rows = rows_of((tmp_path / "review.csv").read_text())
    assert list(rows[0])[:7] == ["sentence", "form", "lemma", "upos", "xpos", "feats", "check"]
    checks = {row["form"] for row in rows if row["check"] == "?"}
    assert checks == {row["form"] for row in rows if float(row["probability"]) < 0.9} != set()
    assert conllu.count("Check=Yes") == len(checks)
    (tmp_path / "review.conllu").write_text(conllu)
    from_table, from_conllu = map(tagger.read_corpus, ("review.csv", "review.conllu"))
    for name in ("text", "tagsets", "morphology", "multiwords"):
        assert [getattr(one, name) for one in from_table] == [
            getattr(one, name) for one in from_conllu
        ]


def test_a_list_of_words_to_review_is_not_written_to_a_file(run):
    assert "--format csv" in run("--review", 2, "-o", "words.txt", stdin="ferry", status=2)


def test_only_a_neural_model_takes_a_device(run):
    assert "neural" in run("--device", "cpu", stdin="ferry", status=2)


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        ("tokens", "Il va au marché ."),
        ("csv", "sentence,form\n1,Il\n1,va\n1,au\n1,marché\n1,.\n"),
        ("jsonl", json.dumps({"tokens": [{"text": w} for w in ("Il", "va", "au", "marché", ".")]})),
    ],
)
def test_a_given_token_may_have_several_words(french, faults_of_conllu, layout, text):
    slash = french("--input", layout, "--format", "slash", stdin=text)
    assert slash == "Il/PRON va/VERB au/ADP+DET marché/NOUN ./PUNCT\n"
    conllu = french("--input", layout, "--format", "conllu", stdin=text)
    assert [row[0] for row in words_of(conllu)[2:5]] == ["au", "à", "le"]
    assert "# text = Il va au marché .\n" in conllu and faults_of_conllu(conllu) == []


def test_a_token_with_one_kept_tag_stays_one_word(french):
    table = "sentence,form,upos\n1,au,X\n2,au,ADP+PRON\n"
    assert french("--input", "csv", "--keep", stdin=table) == table


@pytest.mark.parametrize(
    ("name", "encoding"), [("a.tsv", "utf-8"), ("a.txt", "cp1252"), ("a.txt", "utf-16")]
)
def test_a_table_that_was_saved_with_tabs_keeps_its_values(english, tmp_path, name, encoding):
    table = "Sentence\tForm\tUPOS\tLemma\r\n1\tWe\t\t\r\n1\trose\tVERB\t\r\n"
    (tmp_path / name).write_bytes(table.encode(encoding))
    written = english(name, "--keep", "--encoding", encoding)
    assert written == "sentence,form,upos,lemma\n1,We,PRON,we\n1,rose,VERB,rise\n"


def test_a_word_without_a_number_is_in_the_sentence_above(english):
    table = "sentence,form,upos\n1,We,\n,rose,\n1,up,\n2,Go,\n,home,\n"
    written = english(
        "--input", "csv", "--keep", "--format", "slash", "--columns", "form", stdin=table
    )
    assert written == "We rose up\nGo home\n"


def test_keep_names_the_columns_that_a_table_needs(run):
    error = run("--input", "csv", "--keep", stdin="word,upos\nGo,VERB\n", status=1)
    assert "headings 'sentence' and 'form', but this table has 'word', 'upos'" in error


@pytest.mark.parametrize("jobs", [1, 2])
def test_kept_tags_that_the_model_lacks_are_named_once(run, english, tmp_path, jobs):
    (tmp_path / "a.csv").write_text("sentence,form,upos\n1,The,DET\n1,dog,noun\n1,runs,VREB\n")
    assert "1,runs,VREB" in english("a.csv", "a.csv", "--keep", "--jobs", jobs)
    assert run.stderr.startswith("a.csv, line 3: the model has no upos 'noun', 'VREB'.")
    assert run.stderr.count("\n") == 1


@pytest.mark.parametrize("misc", ["", "Words=de+les"])
@pytest.mark.parametrize("upos", ["DET", ""])
def test_a_token_that_was_corrected_to_one_word_stays_one(french, upos, misc):
    table = f"sentence,form,upos,lemma,misc\n1,Voir,,,\n1,des,{upos},un,{misc}\n1,amis,,,\n"
    row = rows_of(french("--input", "csv", "--keep", stdin=table))[1]
    assert (row["upos"], row["lemma"]) == ("DET", "un")


def test_a_json_token_that_was_corrected_to_one_word_loses_its_words(french):
    line = json.dumps({"tokens": [{"text": "des", "tag": "DET", "words": ["de", "les"]}]})
    written = french("--input", "jsonl", "--keep", stdin=line)
    assert json.loads(written) == {"tokens": [{"text": "des", "tag": "DET"}]}


def test_keep_says_when_a_table_has_none_of_its_columns(run):
    run("--input", "csv", "--keep", stdin="sentence,form,pos\n1,Go,VERB\n")
    assert "--keep finds no column named 'tag', 'lemma', 'upos'" in run.stderr


def test_sentences_to_review_may_be_a_table_with_tabs(english, tmp_path):
    english("--review", 1, "-o", "review.tsv", stdin=DOUBTFUL)
    assert (tmp_path / "review.tsv").read_text().startswith("sentence\tform\tlemma\tupos\t")
