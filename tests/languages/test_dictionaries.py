"""Where dictionaries come from, and how they reach a model."""

import json
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

import tagger
from tagger.cli import main
from tagger.languages import dictionaries
from tagger.languages.dictionaries import read_dictionaries, suggestion


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def word_list(tmp_path):
    path = tmp_path / "words.tsv"
    path.write_text("lemma\tform\tupos\ncow\tkine\tNOUN\n_\tyon\tDET\nswine\tswine\t_\n")
    return path


def test_the_codes_are_those_of_simplemma():
    assert set(dictionaries.SIMPLEMMA_CODES.values()) == SUPPORTED_LANGUAGES


def test_a_ud_code_finds_the_dictionary_that_simplemma_names_otherwise():
    dictionary = read_dictionaries("sme")
    assert dictionary.entries("viesus") == [("viessu", "")]
    [source] = dictionary.sources
    assert source["name"].endswith("(se)") and "ODbL" in source["licence"]


def test_the_two_that_forbid_commercial_use_say_so():
    restricted = [
        code for code in dictionaries.SIMPLEMMA_CODES if "-NC" in dictionaries.licence_of(code)
    ]
    assert restricted == ["grc", "la"]


@pytest.mark.parametrize(
    ("code", "lemmas", "added"),
    [
        ("grc", {"καί": "καί", "τούς": "ὁ", "λόγος": "λόγος"}, {"καὶ": "καί", "τοὺς": "ὁ"}),
        ("la", {"vocat": "voco", "volvi": "volvo", "uolui": "uolo"}, {"uocat": "uoco"}),
    ],
)
def test_the_spellings_of_running_text_are_added(code, lemmas, added):
    entries = list(dictionaries._with_other_spellings(lemmas, code))
    assert sorted(entries) == sorted((lemmas | added).items())


def test_a_file_gives_its_lemmas_and_tags(word_list):
    dictionary = read_dictionaries(word_list)
    found = [dictionary.entries(form) for form in ("kine", "yon", "swine")]
    assert found == [[("cow", "NOUN")], [("", "DET")], [("swine", "")]]


def test_a_file_outranks_a_code_of_the_same_name(word_list, monkeypatch):
    monkeypatch.chdir(word_list.parent)
    word_list.rename("fr")
    assert read_dictionaries("fr").has_form("kine")


@pytest.mark.parametrize(
    ("source", "message"),
    [("zz", "no open dictionary has this code.* fr "), ("gone.tsv", "no such"), ([3], "not 3")],
)
def test_a_wrong_source_gets_an_error(source, message):
    with pytest.raises(tagger.InputError, match=message):
        read_dictionaries(source)


def test_a_model_keeps_its_dictionaries_and_needs_neither_source(samples, word_list, tmp_path):
    model = tmp_path / "model.tagger"
    both = "--dictionary", "id", "--dictionary", word_list
    assert run("train", samples / "sample.conllu", *both, "-o", model).exit_code == 0
    word_list.unlink()
    listed = json.loads(run("info", model, "--json").stdout)["dictionaries"]
    assert [source["name"].split()[0] for source in listed] == ["words.tsv", "simplemma"]
    program = (
        f"import sys, tagger; model = tagger.load({str(model)!r}); "
        "model.tag_text('Kine graze.')[0][0].lemma; "
        "print(model.dictionary.has_form('kine'), 'simplemma' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True False\n"


def test_the_commands_read_a_list_in_the_encoding_given(tmp_path):
    corpus, words, model = (tmp_path / name for name in ("corpus.txt", "words.tsv", "a.tagger"))
    corpus.write_text("Il/PRON rit/VERB\nElle/PRON dort/VERB\n")
    words.write_text("form\tlemma\nétés\tété\n", encoding="latin-1")
    options = corpus, "--dictionary", words, "--encoding", "latin-1"
    assert run("crossval", *options, "--folds", 2).exit_code == 0
    assert run("train", *options, "-o", model).exit_code == 0
    assert tagger.load(model).dictionary.entries("étés") == [("été", "")]


def test_crossval_builds_the_dictionary_once(sample_corpus, word_list, monkeypatch):
    reads = []
    entries = dictionaries._file_entries
    monkeypatch.setattr(
        dictionaries, "_file_entries", lambda p, e: reads.append(p) or entries(p, e)
    )
    assert len(tagger.crossval(sample_corpus, 2, dictionary=word_list).folds) == 2
    assert reads == [word_list]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("UD_French-Sequoia/fr_sequoia-ud-train.conllu", "fr"),
        ("data/no_nynorsk-ud-train.conllu", "nn"),
        ("sme_giella.conllu.gz", "sme"),
        ("en_ewt-ud-train.conllu", None),
        ("wo_wtb-ud-train.conllu", None),
        ("no_gaps.conllu", None),
    ],
)
def test_a_treebanks_name_suggests_its_dictionary(name, code):
    line = suggestion([name])
    assert line.endswith(f"--dictionary {code}.") if code else line is None


def test_train_suggests_it_only_when_none_is_given(samples, word_list, tmp_path):
    corpus = shutil.copy(samples / "sample.conllu", tmp_path / "fr_toy-ud-train.conllu")
    command = "train", corpus, "-o", tmp_path / "model.tagger"
    assert run(*command).stderr.count("--dictionary fr") == 1
    assert "--dictionary" not in run(*command, "--dictionary", word_list).stderr
