"""The CoNLL-U that `tagger tag` writes, judged by Universal Dependencies' own validator."""

import conllu
import pytest

import tagger
from tagger.formats import streams

INPUTS = {
    "text": "We didn't see\n the  cafe\u0301, 10\u00a0000 km. Go!\n\n我们在北京。他们在上海。\n",
    "lines": "I can't.\n\nTime flies. Book that flight.\n",
    "tokens": "I ca n't .\n",
    "vertical": "<p>\nNew  York\nis\n10\u00a0000\n</p>\n<s>\nGo\n</s>\n",
    "xml": "<r><p>I <b>can</b>'t.</p><p>Go<lb/>on.</p></r>",
    "csv": 'id,my note,text\n1,"two\nlines",Go on. Stop.\n2,,\n3,x,"One.\n\nTwo."\n',
}


@pytest.mark.parametrize("extras", [[], ["--probabilities", "--nbest", "2"]])
@pytest.mark.parametrize("layout", INPUTS)
def test_new_and_retagged_conllu_is_valid(run, faults_of_conllu, monkeypatch, layout, extras):
    options = ["--input", layout, "--format", "conllu", *["--field", "text"] * (layout == "csv")]
    written = run(*options, *extras, stdin=INPUTS[layout])
    assert written and faults_of_conllu(written) == []
    assert run("--input", "conllu", stdin=written) == run(*options, stdin=INPUTS[layout])
    assert faults_of_conllu(run("--input", "conllu", *extras, stdin=written)) == []
    monkeypatch.setattr(streams, "CHUNK_BYTES", 5)
    assert run(*options, *extras, stdin=INPUTS[layout]) == written


def test_the_validator_does_find_faults(run, faults_of_conllu):
    assert faults_of_conllu(run("--format", "conllu", stdin="Go.") * 2)


def test_a_tag_with_a_space(run, faults_of_conllu):
    sentence = tagger.sentences.Sentence([("a", "N sg")])
    sentence.tagsets = {"xpos": ["N sg"], "upos": ["NOUN"]}
    tagger.train([sentence]).save("spaced.tagger")
    written = run("-m", "spaced.tagger", "--format", "conllu", stdin="a")
    assert "\tN_sg\t" in written and faults_of_conllu(written) == []


def test_documents_and_paragraphs_are_marked_and_sentences_numbered(run, tmp_path):
    (tmp_path / "a").write_text("We didn't see the seals. Go.\n\nStop.")
    parsed = conllu.parse(run("a", "-", "--format", "conllu", stdin="Time flies."))
    assert [dict(sentence.metadata) for sentence in parsed] == [
        {"newdoc id": "a", "newpar": None, "sent_id": "1", "text": "We didn't see the seals."},
        {"sent_id": "2", "text": "Go."},
        {"newpar": None, "sent_id": "3", "text": "Stop."},
        {"newdoc": None, "newpar": None, "sent_id": "4", "text": "Time flies."},
    ]
    assert (parsed[0][1]["id"], parsed[0][1]["form"]) == ((2, "-", 3), "didn't")
    assert (parsed[3][0]["upos"], parsed[3][0]["xpos"]) == ("NOUN", "NN")


def test_ids_are_unique_over_joined_and_mirrored_files(run, tmp_path, faults_of_conllu):
    for name in ("a b.txt", "c.txt"):
        (tmp_path / name).write_text("Go. Stop.")
    run("a b.txt", "c.txt", "--format", "conllu", "--output-dir", "out")
    mirrored = "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert "# sent_id = a_b.txt-2\n" in mirrored and faults_of_conllu(mirrored) == []
    run("c.txt", "--format", "conllu", "-o", "c.conllu")
    assert faults_of_conllu(run("c.conllu", "c.txt", "c.conllu", "--format", "conllu")) == []


def test_text_without_spaces_can_be_rebuilt_across_pieces(run):
    text = "我们在北京。" * 80_000
    written = run("--format", "conllu", "--columns", "form", stdin=text)
    rows = [line.split("\t") for line in written.splitlines() if line[:1].isdigit()]
    assert "".join(row[1] + " " * (row[9] == "_") for row in rows) == text + " "


def test_a_repeated_id_gets_the_next_free_number(run, tmp_path):
    sentence = "# sent_id = {}\n1\tGo\t_\t_\t_\t_\t_\t_\t_\t_\n\n".format
    (tmp_path / "a.conllu").write_text(sentence("a") + sentence("a-3"))
    ids = [one.metadata["sent_id"] for one in conllu.parse(run(*["a.conllu"] * 3))]
    assert ids == ["a", "a-3", "a-2", "a-3-2", "a-4", "a-3-3"]
