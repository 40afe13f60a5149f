"""Corpora in folders and by name."""

import pytest

import tagger
from tagger import CorpusNotFoundError, InputError


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def universal(word):
    return f"1\t{word}\t_\tX\t_\t_\t_\t_\t_\t_\n\n"


def test_a_universal_dependencies_folder_gives_one_split(tmp_path):
    fill(tmp_path, {f"xx_a-ud-{split}.conllu": universal(split) for split in ("train", "test")})
    fill(tmp_path, {"xx_a-ud-train.txt": "raw text", "not-to-release/b.conllu": universal("b")})
    fill(tmp_path, {"LICENSE.txt": "Under Attribution-NonCommercial-ShareAlike 4.0."})
    train, test = tagger.read_corpus(tmp_path), tagger.read_corpus(tmp_path, split="test")
    assert (train, test) == ([[("train", "X")]], [[("test", "X")]])
    assert test.name == str(tmp_path / "xx_a-ud-test.conllu")
    assert train.licence == tagger.read_corpus(test.name).licence == "CC BY-NC-SA 4.0"


def test_held_out_files_never_stand_in_for_training_data(tmp_path):
    fill(tmp_path, {"xx_a-ud-dev.conllu": universal("dev")})
    assert tagger.open_corpus(tmp_path, split="test").name.endswith("dev.conllu")
    with pytest.raises(CorpusNotFoundError, match="no train file"):
        tagger.open_corpus(tmp_path)


def test_an_extra_file_does_not_let_test_data_into_training(tmp_path):
    fill(tmp_path, {f"{name}.txt": f"{name}/X\n" for name in ("train", "test", "extra")})
    assert tagger.read_corpus(tmp_path) == [[("train", "X")]]


def test_any_other_folder_is_read_whole_with_a_document_for_each_file(tmp_path):
    fill(tmp_path, {"b/test.tsv": "b\tB\n", "a.txt": "a/A\n", "README": "Hello.", ".lock": "?"})
    stream = tagger.open_corpus(tmp_path)
    assert list(stream) == list(stream) == [[("a", "A")], [("b", "B")]]
    assert len({sentence.document for sentence in stream}) == 2


@pytest.mark.parametrize("name", ["missing.conllu", "no_such_corpus", "LazyCorpusLoader", ""])
def test_a_missing_corpus(name):
    with pytest.raises(CorpusNotFoundError, match="no such file"):
        tagger.read_corpus(name)


@pytest.mark.parametrize("option", ["tagset", "split", "encoding"])
def test_a_wrong_option_is_named(samples, option):
    with pytest.raises(InputError, match="'hex'"):
        tagger.read_corpus(samples / "sample.conllu", **{option: "hex"})


@pytest.mark.parametrize(
    ("split", "sizes"), [("train", (3068, 73842)), ("dev", (328, 7951)), ("test", (518, 12291))]
)
def test_the_treebank_splits(need_corpus, split, sizes):
    corpus = need_corpus(f"treebank:{split}")
    assert (len(corpus), sum(map(len, corpus))) == sizes
    assert "non-commercial" in corpus.licence


def test_the_treebank_has_no_escapes_and_no_other_splits(need_corpus):
    corpus = need_corpus("treebank:train")
    pairs = {pair for sentence in corpus for pair in sentence}
    assert {("(", "-LRB-"), ("{", "-LRB-"), ("1/2", "CD")} <= pairs
    assert corpus[0].document == "wsj_0001.mrg"
    with pytest.raises(InputError, match="Use train, dev or test"):
        tagger.read_corpus("treebank:valid")
