"""Folders whose files must not be dropped or merged."""

import pytest

import tagger
from tagger import InputError


def fill(folder, names, text=None):
    """Each file's one word is its own name, unless a text is given."""
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text or f"{name}\tNN\n")


def words(folder, split):
    return [sentence[0][0] for sentence in tagger.read_corpus(folder, split=split)]


@pytest.mark.parametrize("split", [None, "train", "test"])
def test_two_titles_do_not_hide_the_other_stories(tmp_path, split):
    fill(tmp_path, ["night_train", "blood_test", "fog", "harbour", "thaw"])
    with pytest.raises(InputError, match="cannot be told apart"):
        words(tmp_path, split)


@pytest.mark.parametrize("pair", [("my_train", "my_test"), ("train", "web_test")])
def test_real_splits_stand_among_any_number_of_files(tmp_path, pair):
    fill(tmp_path, [*pair, *"abcdefghij"])
    assert (*words(tmp_path, "train"), *words(tmp_path, "test")) == pair


@pytest.mark.parametrize("other", ["test.tagged.tsv", "test - Copy.txt", "my_test.txt"])
def test_predictions_and_copies_are_not_scored(tmp_path, other):
    fill(tmp_path, ["train.tsv"])
    fill(tmp_path, ["test.tsv"], "Do\tVB\nn't\tRB\nrow\tVB\n")
    fill(tmp_path, [other], "Don't/VB row/NN\n")
    assert words(tmp_path, "train") == ["train.tsv"]
    with pytest.raises(InputError, match="line 1: it begins with the same words as"):
        words(tmp_path, "test")


@pytest.mark.parametrize("place", ["", "train/"])
def test_a_text_may_recur_among_many_but_not_as_a_copy(tmp_path, place):
    fill(tmp_path, [f"{place}{number}.txt" for number in range(2, 12)])
    fill(tmp_path, [f"{place}1.txt", f"{place}12.txt"], "Thanks/NNS\n")
    assert len(words(tmp_path, "train")) == 12
    (tmp_path / f"{place}12.txt").rename(tmp_path / f"{place}1 (2).txt")
    with pytest.raises(InputError, match="the same words"):
        words(tmp_path, "train")


@pytest.mark.parametrize("split", ["train", "test"])
@pytest.mark.parametrize("name", ["{}_{}.tsv", "{}{}", "split{1}/{0}.txt", "{1}.{0}"])
def test_numbered_folds_are_refused(tmp_path, name, split):
    fill(tmp_path, [name.format(kind, fold) for kind in ("train", "test") for fold in (0, 1)])
    with pytest.raises(InputError, match="it holds 2 folds"):
        words(tmp_path, split)


@pytest.mark.parametrize(
    "names",
    [
        "train_0 train_1 test",
        "train_0 train_1 test_0",
        "train/train_0 train/train_1 test/test_0 test/test_1",
        "train_part0 train_part1 test_part0 test_part1",
        "train-1-of-2 train-2-of-2 test-1-of-2 test-2-of-2",
        "2019_train 2020_train 2019_test 2020_test",
    ],
)
def test_the_parts_of_a_split_are_read_together(tmp_path, names):
    fill(tmp_path, names.split())
    assert words(tmp_path, "train") + words(tmp_path, "test") == names.split()
