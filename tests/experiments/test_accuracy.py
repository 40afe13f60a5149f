"""The accuracy experiments, on the sample corpus."""

import pytest
from nltk.tag import TnT

import tagger
from experiments import ablation, baselines, learning_curve, peers, side_by_side, treebanks
from tagger.sentences import Corpus


@pytest.fixture(scope="module")
def splits(sample_corpus):
    return Corpus(sample_corpus[::2], "even"), Corpus(sample_corpus[1::2], "odd")


def table(path):
    """The rows under a saved table's header."""
    lines = path.read_text(encoding="utf-8").splitlines()[2:]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def accuracy(train, test, **options):
    return f"{100 * tagger.evaluate(tagger.train(train, **options), test).accuracy:.2f}"


def test_most_frequent_tag_by_hand():
    train = [[("can", "MD"), ("can", "MD"), ("can", "NN"), ("dog", "NN"), ("cat", "NN")]]
    test = [[("can", "MD"), ("can", "NN"), ("hen", "NN"), ("fox", "NN")]]
    assert baselines.most_frequent_tag(train, test) == (0.75, 0.5, 1.0)


def test_baselines(splits, tmp_path, capsys):
    baselines.run(*splits, tmp_path)
    rows = table(tmp_path / "baselines.md")
    assert [row[1] for row in rows[3:]] == [accuracy(*splits), accuracy(*splits, method="crf")]
    assert "Textbook Laplace" in capsys.readouterr().out


def test_ablation(splits, tmp_path):
    ablation.compare_parts(*splits, tmp_path)
    ablation.sweep_alpha(*splits, [0.01, 1], tmp_path)
    parts, sweep = table(tmp_path / "ablation.md"), table(tmp_path / "alpha.md")
    assert parts[-1][1] == accuracy(*splits)
    assert [row[2] for row in sweep] == [row[1] for row in parts[:4]]
    assert (tmp_path / "alpha.png").is_file()


def test_learning_curve(splits, tmp_path):
    learning_curve.run(*splits, [4, 1], tmp_path)
    train, test = splits
    rows = table(tmp_path / "learning_curve.md")
    assert [row[2] for row in rows[:2]] == [accuracy(train[:5], test), accuracy(train, test)]
    assert (tmp_path / "learning_curve.png").is_file()


def test_treebanks(splits, tmp_path):
    tnt = TnT(C=True)
    tnt.train(splits[0])
    treebanks.run([("Sample", *splits)], tmp_path, ["NLTK TnT"])
    [row] = table(tmp_path / "treebanks.md")
    assert row[:3] == ["Sample", accuracy(*splits), accuracy(*splits, method="crf")]
    assert row[3] == f"{100 * tnt.accuracy(splits[1]):.2f}"
    assert (tmp_path / "treebanks.png").is_file()


@pytest.mark.parametrize("name", peers.TRAINERS)
def test_each_peers_tags_are_read_rightly(name):
    corpus = Corpus([[("Go", "VB"), ("home", "NN"), ("!", ".")]] * 30)
    try:
        peer = peers.TRAINERS[name](corpus)
    except ImportError as error:
        pytest.skip(str(error))
    assert peer.tags(peers.words_of(corpus)[:1]) == [["VB", "NN", "."]]


def test_side_by_side_names_the_cause_of_each_difference(capsys):
    pairs = "We/PRP can/NN can/NN can/NN sail/NN to/TO Oban/NNP by/IN go/VB will/MD".split()  # noqa: SIM905
    corpus = [[tuple(pair.split("/")) for pair in pairs]] * 9 + [[("can", "MD")]]
    side_by_side.run(tagger.train(corpus, unknown="uniform"), corpus, "We can sail to Oban")
    printed = " ".join(capsys.readouterr().out.split())
    assert (
        "We can sail to Oban trained PRP NN NN TO NNP bundled MD VB IN They differ on 3" in printed
    )
    assert (
        "can NN MD NN 27, MD 1 context sail NN VB NN 9 unseen use to TO IN TO 9 convention"
        in printed
    )
