"""The catalogue, and the codes that select from it."""

import gzip
import re

import pytest

import corpora
import tagger
from corpora.registry import DEV_FILES
from tagger.languages.catalogue import blob_id, look_up, treebanks


def test_each_language_has_one_default_and_each_treebank_its_training_files():
    everything = treebanks().values()
    defaults = [treebank.language for treebank in everything if treebank.default]
    assert sorted(defaults) == sorted({treebank.language for treebank in everything})
    for treebank in everything:
        assert look_up(treebank.code) is look_up(treebank.name) is treebank
        assert treebank.split("train") and len(treebank.split("dev")) <= 1
        assert all(re.fullmatch("[0-9a-f]{40}", blob) for blob in treebank.files.values())


def test_a_split_may_be_several_files():
    assert look_up("ru").split("train") == [f"ru_syntagrus-ud-train-{n}.conllu" for n in "abc"]


@pytest.mark.parametrize("name", sorted(treebanks().keys() & corpora.DATA_SETS.keys()))
def test_the_checksums_are_those_of_the_real_files(name, need_data):
    found = {path.name: blob_id(path.read_bytes()) for path in need_data(name).glob("*.conllu")}
    assert found and found.items() <= treebanks()[name].files.items()


def test_the_checksums_are_those_of_the_real_dev_files(need_data):
    need_data("ud-dev")
    for name, path in zip(DEV_FILES.members, DEV_FILES.files, strict=True):
        treebank, files = DEV_FILES.source(name)
        if len(files) == 1:
            assert treebank.has_file(files[0], gzip.decompress(path.read_bytes())), name


@pytest.mark.parametrize(
    ("code", "meant"),
    [
        ("French", "fr (French)"),
        ("germn", "de (German)"),
        ("pt-BR", "pt (Portuguese)"),
        ("en_US", "en (English)"),
        ("fr_sequioa", "fr_sequoia (French)"),
        ("deu", "de (German)"),
    ],
)
def test_an_unknown_code_gets_suggestions(code, meant):
    with pytest.raises(tagger.InputError, match=f"Did you mean .*{re.escape(meant)}"):
        look_up(code)


@pytest.mark.parametrize("code", ["", "qqqq", "../fr"])
def test_any_unknown_code_is_sent_to_the_list(code):
    with pytest.raises(tagger.InputError, match="`tagger languages` lists them"):
        look_up(code)
