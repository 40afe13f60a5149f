"""FEATS and lemmas, and agreement with the scorer of Universal Dependencies."""

import io
import json

import pytest
from click.testing import CliRunner
from udtools import udeval

import tagger
from tagger.cli import main
from tagger.evaluation.scores.mistakes import Mistakes
from tagger.evaluation.scores.morphology import feature_differences


def invoke(*arguments):
    outcome = CliRunner().invoke(main, list(map(str, arguments)))
    assert outcome.exit_code == 0, outcome.output
    return outcome.stdout


def with_flat_trees(conllu):
    """The scorer insists on a tree."""
    lines = []
    for line in conllu.splitlines():
        fields = line.split("\t")
        if fields[0].isdigit():
            fields[6:9] = "0" if fields[0] == "1" else "1", "dep", "_"
        lines.append("\t".join(fields) + "\n")
    return udeval.load_conllu(io.StringIO("".join(lines)), "test", {})


def running_text(conllu):
    """Each sentence's text, with a blank line at each paragraph."""
    parts = []
    for block in conllu.strip().split("\n\n"):
        (text,) = (line[9:] for line in block.splitlines() if line.startswith("# text = "))
        parts += ["\n\n" * ("# newpar" in block or "# newdoc" in block), text]
        parts.append("" if "SpaceAfter=No" in block.splitlines()[-1] else " ")
    return "".join(parts)


@pytest.mark.parametrize("name", ["fr_sequoia", "he_htb", "zh_gsdsimp"])
def test_scores_equal_the_ud_scorers_on_what_tag_writes(need_data, name, tmp_path):
    model, text = tmp_path / "model", tmp_path / "text.txt"
    tagger.train(tagger.read_corpus(need_data(name), split="dev")[:150]).save(model)
    (path,) = need_data(name).glob("*-test.conllu")
    gold = path.read_text("utf-8")
    text.write_text(running_text(gold), "utf-8")
    titles = {"tags": "UPOS", "feats": "UFeats", "lemmas": "Lemmas"}

    written = invoke("tag", text, "-m", model, "--format", "conllu")
    expected = udeval.evaluate(with_flat_trees(gold), with_flat_trees(written))
    scores = json.loads(invoke("evaluate", path, "-m", model, "--tagset=upos", "--json", "--raw"))
    for key, title in (titles | {"words": "Words", "sentences": "Sentences"}).items():
        ours, theirs = scores["raw"][key], expected[title]
        counts = ours["gold"], ours["predicted"], ours["correct"]
        assert counts == (theirs.gold_total, theirs.system_total, theirs.correct), title

    written = invoke("tag", path, "-m", model, "--columns", "upos,feats,lemma")
    expected = udeval.evaluate(with_flat_trees(gold), with_flat_trees(written))
    scores = json.loads(invoke("evaluate", path, "-m", model, "--tagset=upos", "--json"))
    for key, title in titles.items():
        assert (scores if key == "tags" else scores[key])["correct"] == expected[title].correct


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("Case=Acc|Number=Sing", "Number=Sing|Case=Acc|Typo=Yes", []),
        ("Number[psor]=Sing", "_", []),
        ("Case=Acc", "Case=Nom|Poss=Yes", [("Case=Acc", "Case=Nom"), ("no Poss", "Poss=Yes")]),
    ],
)
def test_only_universal_features_count(gold, predicted, expected):
    assert feature_differences(gold, predicted) == expected


@pytest.fixture
def treebank(tmp_path):
    """Sentences of the words `cats sleep`, with these FEATS and lemmas for `cats`."""

    def read(*analyses):
        path = tmp_path / "cats.conllu"
        verb = "2\tsleep\tsleep\tVERB\t_\tTense=Pres\t_\t_\t_\t_\n\n"
        nouns = (f"1\tcats\t{lemma}\tNOUN\t_\t{feats}\t_\t_\t_\t_\n" for feats, lemma in analyses)
        path.write_text("".join(noun + verb for noun in nouns))
        return tagger.read_corpus(path)

    return read


RIGHT = ("Number=Plur", "cat")


def test_mistakes_are_counted_and_reported(treebank, tmp_path):
    model = tagger.train(treebank(*[RIGHT] * 20))
    result = tagger.evaluate(model, treebank(RIGHT, ("Number=Sing", "_"), ("_", "kat")))
    assert (result.feats[:2], result.lemmas[:2]) == ((6, 4), (6, 5))
    assert result.feats.mistakes.top() == [
        ("Number=Sing", "Number=Plur", 1, [(2, 3)]),
        ("no Number", "Number=Plur", 1, [(4, 5)]),
    ]
    page = tagger.write_report(result, tmp_path).read_text("utf-8")
    assert all(text in page for text in ("66.67%", "83.33%", "no Number", "<bdi>kat</bdi>"))


def test_the_places_of_a_common_mistake_are_few_and_spread_out():
    mistakes = Mistakes()
    for word in range(200):
        mistakes.add("a", "b", word, word + 1)
    (mistake,) = mistakes.top()
    assert (mistake.times, [first for first, _ in mistake.places]) == (200, [7, 15, 31, 63, 127])


def test_only_what_both_sides_have_is_scored(treebank):
    corpus = treebank(*[RIGHT] * 20)
    result = tagger.evaluate(tagger.train(corpus, columns=["lemma"]), corpus)
    assert (result.feats, result.lemmas.accuracy) == (None, 1)
    assert not {"feats", "lemmas"} & set(
        tagger.evaluate(tagger.train(corpus), map(list, corpus)).to_json()
    )


def test_cross_validation_scores_them_and_learns_no_tokenizer(treebank, monkeypatch):
    learn = tagger.text.Tokenizer.train

    def rules_only(word_counts, documents=()):
        assert not documents
        return learn(word_counts)

    monkeypatch.setattr(tagger.text.Tokenizer, "train", rules_only)
    result = tagger.crossval(treebank(*[RIGHT] * 19, ("Number=Sing", "kat")), 2)
    assert [fold["feats"]["correct"] for fold in result.to_json()["folds"]] == [20, 19]
    assert result.pooled.lemmas[:2] == (40, 39)


@pytest.mark.parametrize("options", [[], ["--raw"]])
def test_words_that_nobody_annotated_are_counted_and_not_scored(treebank, tmp_path, options):
    tagger.train(treebank(*[RIGHT] * 20)).save(tmp_path / "model")
    (tmp_path / "gold.csv").write_text(
        "form,upos,feats,lemma\ncats,NOUN,Number=Plur,\nsleep,VERB,Tense=Pres,nap\n\ncats\nsleep\n"
    )
    command = ["evaluate", tmp_path / "gold.csv", "-m", tmp_path / "model", "--json", *options]
    outcome = CliRunner().invoke(main, list(map(str, command)))
    scores = json.loads(outcome.stdout)
    assert (scores["unscored_words"], scores["accuracy"]) == (2, 1)
    assert [scores["feats"][key] for key in ("tokens", "correct", "unscored_words")] == [2, 2, 2]
    assert [scores["lemmas"][key] for key in ("tokens", "correct", "gaps")] == [2, 1, 1]
    assert "not scored: 2\n" in outcome.stderr and "count as right: 1." in outcome.stderr
    if options:
        assert scores["raw"]["feats"]["f1"] == scores["raw"]["tags"]["f1"] == 1


def test_features_are_ranked_by_their_totals_and_not_by_their_commonest_pair(treebank, tmp_path):
    model = tagger.train(treebank(*[("Case=Nom|Number=Plur", "cat")] * 20))
    cases = [(f"Case={case}|Number=Plur", "cat") for case in ("Acc", "Dat", "Gen", "Ins", "Loc")]
    gold = treebank(*cases, ("Number=Plur", "cat"), *[("Case=Nom|Number=Sing", "cat")] * 3)
    feats = tagger.evaluate(model, gold).feats
    assert feats.mistakes.top(1)[0].gold == "Number=Sing"
    assert feats.per_feature == [("Case", 6, 9), ("Number", 3, 9), ("Tense", 0, 9)]
    assert feats.to_json()["per_feature"][0] == {"feature": "Case", "errors": 6, "tokens": 9}
    assert (len(feats.mistakes), len(feats.mistakes.top(None, "Case"))) == (7, 6)

    model.save(tmp_path / "model")
    printed = invoke("evaluate", gold.name, "-m", tmp_path / "model")
    assert "The 5 commonest of 7 kinds of error" in printed
    assert printed.split("Wrong\n")[1].split()[:6] == ["Case", "6", "9", "66.67%", "Number", "3"]
