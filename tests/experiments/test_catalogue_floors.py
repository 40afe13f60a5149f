"""The short form of the catalogue experiment, so that no language can break unnoticed.

The floors lie a few points under what `python -m experiments.catalogue --short` prints, since a
test set of a thousand words moves that far by chance. Raise them when accuracy rises.
"""

import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import tagger
from experiments import catalogue
from tagger.languages.catalogue import treebanks

with Path(__file__).with_name("catalogue_floors.tsv").open(encoding="utf-8") as table:
    FLOORS = {row.pop("treebank"): row for row in csv.DictReader(table, delimiter="\t")}


@pytest.fixture
def split(need_data):
    def short_split(name):
        need_data("ud-dev" if name in catalogue.DEV_FILES.members else name)
        return catalogue.split(name, short=True)

    return short_split


def test_every_language_but_catalan_has_floors():
    assert sorted(FLOORS) == catalogue.NAMES
    languages = {treebank.language for treebank in treebanks().values()}
    assert languages - {name.partition("_")[0] for name in FLOORS} == {"ca"}


@pytest.mark.parametrize("name", catalogue.NAMES)
def test_floors_from_raw_text(name, split):
    train, test = split(name)
    scores = catalogue.measure(train, test, method="crf")
    floors = {measure: float(floor) for measure, floor in FLOORS[name].items() if floor}
    assert {key: scores[key] for key, floor in floors.items() if scores[key] < floor} == {}
    # The HMM shares the other parts, so only its tags need a test.
    hmm = tagger.evaluate(tagger.train(train, columns=()), test, tagset="upos")
    assert 100 * hmm.accuracy > floors["upos"] - 2


@pytest.mark.parametrize("name", ["fr_sequoia", "lv_lvtb", "sr_set"])
def test_a_dictionary_removes_lemma_errors_and_improves_tags(name, split):
    train, test = split(name)
    plain = catalogue.measure(train, test, method="crf")
    helped = catalogue.measure(train, test, method="crf", dictionary=name.partition("_")[0])
    assert 100 - helped["unseen_lemmas"] < 0.7 * (100 - plain["unseen_lemmas"])
    assert helped["upos"] > plain["upos"] + 1.5


def test_the_baselines(tmp_path):
    rows = ["Dogs dog _", "bark bark SpaceAfter=No", ". . _"], ["Dogs dog _", "ran run _"]
    lines = [
        [f"# text = {text}"]
        + [
            "{}\t{}\t{}\tX\t_\t_\t_\t_\t_\t{}".format(number, *row.split())
            for number, row in enumerate(sentence, 1)
        ]
        for text, sentence in zip(["Dogs bark.", "Dogs ran"], rows, strict=True)
    ]
    path = tmp_path / "two.conllu"
    path.write_text("".join("\n".join(sentence) + "\n\n" for sentence in lines))
    first, second = tagger.read_corpus(path)
    scores = catalogue.measure([second], [first])
    assert scores["cut_at_spaces"] == pytest.approx(40)  # one right, of two found and three gold
    assert (scores["commonest_lemma"], scores["own_lemma"]) == (100, 100)
    assert catalogue.measure([first], [second])["commonest_lemma"] == 50


def test_a_run_is_saved_and_compared(need_data, tmp_path, monkeypatch):
    need_data("ud-dev")
    monkeypatch.chdir(tmp_path)
    arguments = ["it_partut", "--method", "hmm"]
    assert CliRunner().invoke(catalogue.main, [*arguments, "--json", "old.json"]).exit_code == 0
    saved = json.loads(Path("old.json").read_text())
    saved["hmm"]["it_partut"]["upos"] += 1
    Path("old.json").write_text(json.dumps(saved))
    output = CliRunner().invoke(catalogue.main, [*arguments, "--compare", "old.json"]).stdout
    assert "(-1.00)" in output and output.count("Loss with the hmm: it_partut upos") == 1
