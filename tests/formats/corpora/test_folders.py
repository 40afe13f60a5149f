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
@pytest.mark.parametrize(
    ("named", "others"),
    [
        ("train.txt", "other.txt"),
        ("test.txt, train.txt", "notes.txt"),
        ("night_train", "a, b, c, d, e"),
        ("blood_test, night_train", "fog, harbour, thaw"),
        ("dev, train", "train_dev"),
    ],
)
def test_a_folder_with_only_some_files_named_for_splits_is_refused(tmp_path, named, others, split):
    fill(tmp_path, f"{named}, {others}".split(", "))
    with pytest.raises(InputError, match=f"one split: {named}. These are not: {others}. Put"):
        words(tmp_path, split)


def test_long_lists_of_files_are_cut_short(tmp_path):
    fill(tmp_path, ["train", *"abcdefghij"])
    with pytest.raises(InputError, match="These are not: a, b, c, d, e and 5 more"):
        words(tmp_path, None)


@pytest.mark.parametrize("other", ["test.tagged.tsv", "test - Copy.txt"])
def test_predictions_and_copies_are_not_scored(tmp_path, other):
    fill(tmp_path, ["train.tsv"])
    fill(tmp_path, ["test.tsv"], "Do\tVB\nn't\tRB\nrow\tVB\n")
    fill(tmp_path, [other], "Don't/VB row/NN\n")
    assert words(tmp_path, "train") == ["train.tsv"]
    with pytest.raises(InputError, match="it begins with the same words as"):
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
