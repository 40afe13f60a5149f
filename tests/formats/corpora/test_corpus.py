"""Corpora in folders and by name."""

import gc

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


def test_any_other_folder_is_read_whole_with_a_document_for_each_file(tmp_path):
    fill(tmp_path, {"b/c.tsv": "b\tB\n", "a.txt": "a/A\n", "README": "Hello.", ".lock": "?"})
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


@pytest.mark.parametrize(
    "names",
    [
        *(("train.txt", f"{name}.txt") for name in ("valid", "val", "validation", "devel")),
        ("eng.train", "eng.testa"),
        ("TrainSet.txt", "devData.txt"),
        ("training/test drive.txt", "dev/the train.txt"),
    ],
)
def test_other_names_for_the_splits(tmp_path, names):
    fill(tmp_path, dict(zip(names, ["a/A\n", "b/B\n"], strict=True)))
    read = [tagger.read_corpus(tmp_path, split=split) for split in ("train", "dev", "test")]
    assert read == [[[("a", "A")]], [[("b", "B")]], [[("b", "B")]]]


def test_what_is_not_to_be_released_is_no_part_of_a_treebank(tmp_path):
    fill(tmp_path, {"xx-ud-dev.conllu": universal("a")})
    fill(tmp_path, {"not-to-release/xx-ud-dev-1.conllu": universal("a")})
    assert tagger.read_corpus(tmp_path, split="dev") == [[("a", "X")]]


def test_every_data_file_is_read_once(tmp_path):
    folder = tmp_path / "corpus"
    fill(folder, {"cats.txt": "Cats/NNS\n", "cats.txt~": "old/JJ\n", "cats.bak": "old/JJ\n"})
    fill(folder, {"categories.txt": "cats.txt pets\n"})
    fill(tmp_path, {"elsewhere/dogs.txt": "Dogs/NNS\n"})
    for name, target in {"linked": "../elsewhere", "loop": ".", "same.txt": "cats.txt"}.items():
        (folder / name).symlink_to(target)
    assert tagger.read_corpus(folder) == [[("Cats", "NNS")], [("Dogs", "NNS")]]
    assert str(tagger.open_corpus(folder).summary()) == "2 files, 2 sentences, 2 tokens, 1 tag"
    (folder / "lost.txt").symlink_to("nowhere")
    with pytest.raises(InputError, match=r"lost\.txt: cannot open"):
        tagger.read_corpus(folder)


@pytest.fixture
def nltk_folder(tmp_path, monkeypatch):
    """An empty data path, and loaders that have not yet found their corpora elsewhere."""
    import nltk.corpus
    from nltk.corpus.util import LazyCorpusLoader

    def install(name, *arguments):
        monkeypatch.setattr(nltk.corpus, name, LazyCorpusLoader(name, *arguments))
        return tmp_path / "corpora" / name

    (tmp_path / "corpora").mkdir(mode=0o700)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    return install


def test_a_damaged_nltk_zip_is_told_from_a_missing_one(nltk_folder):
    from nltk.corpus.reader import TaggedCorpusReader

    archive = nltk_folder("brown", TaggedCorpusReader, ".*").with_suffix(".zip")
    with pytest.raises(CorpusNotFoundError, match="not on this computer"):
        tagger.read_corpus("brown")
    archive.write_bytes(b"PK half a download")
    with pytest.raises(InputError, match=r"brown\.zip is damaged .* Delete it, then run"):
        tagger.read_corpus("brown")


def test_an_nltk_corpus_of_two_languages_is_read_one_at_a_time(nltk_folder):
    from nltk.corpus.reader import ConllChunkCorpusReader

    folder = nltk_folder("conll2002", ConllChunkCorpusReader, ".*", ("LOC",))
    fill(folder, {"esp.train": "el DA O\n", "esp.testa": "la DA O\n", "ned.train": "de Art O\n"})
    with pytest.raises(InputError, match=r"esp, ned\. Choose one, as in conll2002:esp\.train"):
        tagger.read_corpus("conll2002:train")
    assert tagger.read_corpus("conll2002:esp.train") == [[("el", "DA")]]


def test_an_nltk_corpus_of_chunks_is_refused(nltk_folder):
    from nltk.corpus.reader import SemcorCorpusReader

    folder = nltk_folder("semcor", SemcorCorpusReader, ".*", None)
    words = '<wf pos="NNP">New_York</wf><wf pos="VB">sleeps</wf>'
    fill(
        folder,
        {"a.xml": f'<contextfile><context><p><s snum="1">{words}</s></p></context></contextfile>'},
    )
    with pytest.raises(InputError, match="tags chunks, not single words"):
        tagger.read_corpus("semcor")


def words_of_split(folder, names, split):
    """Each file's one word is its own name."""
    for name in names.split():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"{name}\tNN\n")
    return " ".join(sentence[0][0] for sentence in tagger.read_corpus(folder, split=split))


@pytest.mark.parametrize(
    ("names", "train", "test"),
    [
        ("mytrain mytest", "mytrain", "mytest"),
        ("traincorpus devcorpus", "traincorpus", "devcorpus"),
        ("train tune", "train", "tune"),
        ("constraint protest", "constraint protest", "constraint protest"),
    ],
)
def test_split_words_that_are_joined_to_others(tmp_path, names, train, test):
    assert words_of_split(tmp_path, names, "train") == train
    assert words_of_split(tmp_path, names, "test") == test


def test_folds_are_not_read_together(tmp_path):
    with pytest.raises(InputError, match="it holds 2 folds"):
        words_of_split(tmp_path, "fold1/train fold1/test fold2/train fold2/test", "test")


def test_the_collector_runs_again_after_a_failed_read(read):
    with pytest.raises(InputError):
        read("no tags here, only prose that goes on and on")
    assert gc.isenabled()
