"""Models that a released version saved still give the answers that they gave then."""

import functools
import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main
from tagger.models import from_bytes
from tagger.storage import upgrade
from tests.storage.pinning import answers, cuts, general_answers, neural_answers

RELEASED = Path(__file__).parent / "released"
TOLERANCE = 1e-5
FILES = sorted(RELEASED.glob("*/*.tagger"))
GENERAL = [path for path in FILES if path.stem.startswith("general")]
TAGGERS = [path for path in FILES if path not in GENERAL]


def label(path):
    return f"{path.parent.name}/{path.stem}"


@functools.cache
def recorded(folder):
    return json.loads(gzip.decompress((folder / "answers.json.gz").read_bytes()))


def differences(found, expected, place=""):
    """The places at which two nests of lists and dictionaries differ."""
    if isinstance(expected, dict) and found.keys() == expected.keys():
        for key, value in expected.items():
            yield from differences(found[key], value, f"{place}/{key}")
    elif isinstance(expected, list) and len(found) == len(expected):
        for number, pair in enumerate(zip(found, expected, strict=True)):
            yield from differences(*pair, f"{place}/{number}")
    elif abs(found - expected) > TOLERANCE if isinstance(expected, float) else found != expected:
        yield f"{place}: {found} was {expected}"


def changes(model, path):
    for words, expected in recorded(path.parent)[path.stem]["sentences"]:
        yield from differences(answers(model, words), expected, " ".join(words))
    if text := recorded(path.parent)[path.stem].get("text"):
        yield from differences(cuts(model, text[0]), text[1], "text")


@pytest.mark.parametrize("path", TAGGERS, ids=label)
def test_a_released_tagger_keeps_its_answers(path):
    model = tagger.load(path)
    assert list(changes(model, path)) == []
    assert list(differences(model.info, recorded(path.parent)[path.stem]["info"])) == []


@pytest.mark.parametrize("path", TAGGERS, ids=label)
def test_it_keeps_them_when_it_is_saved_again(path):
    assert list(changes(from_bytes(tagger.load(path).to_bytes()), path)) == []


@pytest.mark.parametrize("path", GENERAL, ids=label)
def test_a_released_general_hmm_keeps_its_answers(path):
    found = general_answers(tagger.HMM.load(path))
    assert list(differences(found, recorded(path.parent)[path.stem])) == []


@pytest.mark.torch
@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/neural/*.tagger")), ids=label)
def test_a_released_neural_model_keeps_its_answers(path, monkeypatch):
    """Each kind of processor rounds its arithmetic differently, so close calls may change."""
    monkeypatch.setenv("TAGGER_ENCODER", str(path.parent / "encoder"))
    model, same = tagger.load(path), []
    for words, expected in recorded(path.parents[1])["neural"]:
        for now, then in zip(neural_answers(model, words), expected, strict=True):
            assert all(abs(now[0].get(tag, 0) - then[0][tag]) < 0.03 for tag in then[0])
            same.append(now[1:] == then[1:])
    assert sum(same) > 0.98 * len(same)


def nudged():
    """Each scoring constant of format 1, a little off, with a model that it matters to."""
    for name in ("trigram_weight", "pseudo_count", "least_share", "narrowing"):
        yield "BACKOFF", {name: upgrade.BACKOFF[name] * 1.05}, "hmm-foreign"
    yield "BACKOFF", {"least_seen_share": 0.003}, "hmm-lexicon"
    yield "BACKOFF", {"most_ties": 11}, "hmm-uniform"
    yield "BACKOFF", {"most_guesses": 13}, "hmm-foreign"
    yield "BACKOFF", {"largest_loan": 1}, "hmm"
    for name, value in {"margin": 272, "most_candidates": 19, "narrowing": 8}.items():
        yield "PRUNING", {name: value}, "crf-adapted"
    yield "PRUNING", {"listed_margin": 480}, "crf-sharp"
    yield "WORDS", {"stand_ins": {}}, "crf"
    for name in ("features", "longest_ending", "shortest_stem", "longest_length"):
        yield "WORDS", {name: upgrade.WORDS[name] - 1}, "crf-lexicon"
    yield "STEP", 1 / 31, "crf"


@pytest.mark.parametrize(("constants", "change", "name"), list(nudged()), ids=str)
def test_each_constant_of_format_1_shows_in_the_answers(monkeypatch, constants, change, name):
    value = getattr(upgrade, constants) | change if isinstance(change, dict) else change
    monkeypatch.setattr(upgrade, constants, value)
    path = RELEASED / "format-1" / f"{name}.tagger"
    assert any(changes(tagger.load(path), path))


@pytest.mark.parametrize("path", [path for path in TAGGERS if path.stem == "hmm"], ids=label)
def test_info_gives_the_format_of_the_file(path):
    printed = CliRunner().invoke(main, ["info", str(path)]).stdout
    assert f"({path.parent.name.replace('-', ' ')})" in printed
