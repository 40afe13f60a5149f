"""What both parts promise: they save, load, check what they load, and can be shared."""

import contextlib
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.morphology import cache
from tagger.storage.part import TooNew

DAMAGE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
JUNK = [None, True, -1, 0, 1, 2**40, 0.5, "", "x", "tag@99", "tag@x+1", "word@0 " * 9, [], [""], {}]


@pytest.fixture(scope="module", params=["predictor", "lemmatizer"])
def part(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def corpus(invented, document):
    known = document(invented[:40], ["upos"])
    return known.replace(words=[word.replace("a", "e") for word in known.words])


def through_json(saved):
    return saved._replace(fields=json.loads(json.dumps(saved.fields, sort_keys=True)))


def test_a_loaded_part_gives_the_same_answers(part, corpus):
    assert part.load(through_json(part.saved())).predict(corpus) == part.predict(corpus)


def test_training_is_deterministic(part, invented, document):
    first, second = part.saved(), part.train([document(invented)]).saved()
    assert first.fields == second.fields
    assert all(np.array_equal(first.arrays[name], second.arrays[name]) for name in first.arrays)


def test_a_later_version_is_refused(part):
    with pytest.raises(TooNew):
        part.load(part.saved()._replace(version=99))


def test_a_full_cache_and_threads_change_nothing(part, corpus, monkeypatch):
    wanted = part.predict(corpus)
    monkeypatch.setattr(cache, "MOST_RECORDS", 20)
    cramped = part.load(part.saved())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(cramped.predict, [corpus] * 8)) == [wanted] * 8
    finally:
        sys.setswitchinterval(interval)


def test_numpy_strings_are_strings(part, corpus):
    other = corpus.replace(words=list(np.array(corpus.words)))
    assert part.load(part.saved()).predict(other) == part.predict(corpus)


def test_a_short_column_is_refused(part, corpus):
    with pytest.raises(ValueError, match="a column has 1 entries"):
        part.predict(corpus.replace(columns={"upos": ["X"]}))


def damage_field(data, fields):
    keys = list(fields) if isinstance(fields, dict) else range(len(fields))
    key = data.draw(st.sampled_from(keys))
    if isinstance(fields[key], (dict, list)) and fields[key] and data.draw(st.integers(0, 3)):
        damage_field(data, fields[key])
    else:
        fields[key] = data.draw(st.sampled_from(JUNK))


def damaged_array(data, array):
    if data.draw(st.booleans()):
        return array[: data.draw(st.integers(0, min(len(array), 99)))]
    array = array.copy()
    array.view(np.uint8).flat[data.draw(st.integers(0, array.nbytes - 1))] ^= 0xFF
    return array


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_part_is_refused_as_it_loads_or_else_works(part, corpus, data):
    saved = through_json(part.saved())
    if data.draw(st.integers(0, 2)):
        damage_field(data, saved.fields)
    else:
        name = data.draw(st.sampled_from(sorted(saved.arrays)))
        saved = saved._replace(
            arrays={**saved.arrays, name: damaged_array(data, saved.arrays[name])}
        )
    loaded = None
    with contextlib.suppress(*DAMAGE):
        loaded = part.load(saved)
    if loaded:
        found = loaded.predict(corpus)
        assert len(found) == len(corpus.words)
        assert all(isinstance(value, str) and value for value in found)
