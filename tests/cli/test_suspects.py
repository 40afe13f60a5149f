"""`tagger suspects`."""

import json

import pytest
from click.testing import CliRunner

from tagger.cli import main

ROWS = ["The\t_\tDET\tDT", "ferry\x07\t_\tNOUN\tNN", "leaves\t_\tVERB\tVBZ"]


@pytest.fixture
def suspects(tmp_path, monkeypatch):
    """Run the command on thirty like sentences, of which the fifth has a wrong UPOS."""
    monkeypatch.chdir(tmp_path)
    sentence = "".join(f"{n}\t{row}\t_\t_\t_\t_\t_\n" for n, row in enumerate(ROWS, 1)) + "\n"
    text = sentence * 4 + sentence.replace("NOUN", "VERB") + sentence * 25
    (tmp_path / "gold.conllu").write_text(text)
    return lambda *options: CliRunner().invoke(main, ["suspects", "gold.conllu", *options])


def test_json_is_a_list_with_the_place_of_each_word(suspects):
    (found,) = json.loads(suspects("--json", "--top", "1").stdout)
    expected = {"sentence": 5, "position": 2, "gold": "VERB", "predicted": "NOUN", "line": 18}
    assert expected.items() <= found.items()
    assert (found["word"], found["file"], found["tagset"]) == ("ferry\x07", "gold.conllu", "upos")
    assert found["conflict"]["times"] == 29


def test_the_listing_shows_the_sentence_and_the_other_phrase(suspects):
    first, sentence, other, _ = suspects("--phrases").stdout.splitlines()
    assert first.startswith(r"gold.conllu:18: sentence 5, word 2: ferry\x07: tagged VERB, but")
    assert sentence == r"    The [ferry\x07] leaves"
    assert other.startswith(r'    In "The ferry\x07 leaves" it is NOUN 29 times: gold.conllu:2')


def test_a_clean_column_says_so(suspects):
    outcome = suspects("--tagset", "xpos")
    assert (outcome.exit_code, outcome.stdout) == (0, "")
    assert "No tag is in doubt" in outcome.stderr
