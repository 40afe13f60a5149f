import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

import tagger
from tagger.models import _features, flatten, from_bytes
from tagger.storage import container

FIXTURES = Path(__file__).parent / "fixtures"
TEXT = 'The zorbs were "quietly" working in Lisbon\'s 3 mills. Go!'


def exercise(model):
    batch = model.tokenizer.split(TEXT)
    tagged = model.tag_batch(batch, probabilities=True, nbest=2)
    return tagged._replace(offsets=None, starts=None, ends=None, ranges=None)


def contents_of(model):
    builders = {model.method: lambda contents: contents}
    return container.read(io.BytesIO(model.to_bytes()), "model", builders)


def packed(contents):
    stream = io.BytesIO()
    container.write(stream, contents)
    return stream.getvalue()


def test_a_saved_model_opens_whole(model, tmp_path):
    model.save(tmp_path / "new folder" / "model")
    loaded = tagger.load(tmp_path / "new folder" / "model")
    assert loaded.to_bytes() == model.to_bytes()
    assert loaded.info == model.info
    assert exercise(loaded) == exercise(model)


@pytest.mark.parametrize("name", ["hmm", "laplace", "crf"])
def test_models_of_format_1_still_give_the_same_tags(name):
    """Never regenerate these files: they stand for the models that users have saved."""
    model = tagger.load(FIXTURES / f"format-1-{name}.tagger")
    expected = json.loads((FIXTURES / "format-1.json").read_text(encoding="utf-8"))
    batch = flatten(expected["sentences"])
    tagged = model.tag_batch(batch, probabilities=True)
    assert tagged.tagsets == expected[name]["tags"]
    assert tagged.probabilities == pytest.approx(expected[name]["probabilities"], abs=1e-3)


def test_each_fault_has_its_own_message(models, tmp_path, monkeypatch):
    data = models["hmm"].to_bytes()
    (tmp_path / "cut").write_bytes(data[: len(data) // 2])
    (tmp_path / "text").write_text("Time/NN flies/VBZ\n")
    np.savez(tmp_path / "arrays.npz", a=[1])
    tagger.HMM([1], [[1]], tagger.Categorical([[1]])).save(tmp_path / "general")
    with monkeypatch.context() as patch:
        patch.setattr(container, "FORMAT", 2)
        models["hmm"].save(tmp_path / "future")
    with monkeypatch.context() as patch:
        patch.setattr(_features, "VERSION", 2)
        models["hmm"].save(tmp_path / "features")
    for name, message in {
        "features": "has feature version 2.*Upgrade",
        "absent": "cannot open this model",
        "cut": "is damaged",
        "text": "not a tagger model",
        "arrays.npz": "not a tagger model",
        "general": "tagger.HMM.load",
        "future": "has format 2.*Upgrade",
    }.items():
        with pytest.raises(tagger.ModelError, match=f"{name}: .*{message}") as caught:
            tagger.load(tmp_path / name)
        assert "\n" not in str(caught.value)


def test_a_pickle_inside_is_never_run(models):
    stream, trap = io.BytesIO(), io.BytesIO()
    np.save(trap, np.array([print], object), allow_pickle=True)
    with (
        zipfile.ZipFile(io.BytesIO(models["hmm"].to_bytes())) as old,
        zipfile.ZipFile(stream, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, trap.getvalue() if name == "word_keys.npy" else old.read(name))
    with pytest.raises(tagger.ModelError, match="damaged"):
        from_bytes(stream.getvalue())


def test_a_failed_save_leaves_the_old_file_whole(models, tmp_path, monkeypatch):
    path = tmp_path / "model"
    models["hmm"].save(path)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        models["crf"].save(path)
    assert path.read_bytes() == models["hmm"].to_bytes()
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["hmm", "crf"])
def test_cut_or_flipped_files_are_refused_or_unchanged(models, name):
    data, expected = models[name].to_bytes(), exercise(models[name])
    generator = random.Random(0)
    refused = 0
    for trial in range(600):
        damaged = bytearray(data[: generator.randrange(len(data))] if trial % 3 == 0 else data)
        if trial % 3:  # half of the flips hit the zip's directory, which has no checksum
            place = generator.randrange(len(data)) if trial % 3 == 1 else -generator.randint(1, 700)
            damaged[place] ^= 1 << generator.randrange(8)
        try:
            assert exercise(from_bytes(bytes(damaged))) == expected
        except tagger.ModelError:
            refused += 1
    assert refused > 400


def spoil_array(array, generator):
    array = array.copy()
    choice = generator.randrange(5)
    if choice == 0 or not array.size:
        return generator.choice([array[:-1], array[1:], array[..., :0], array[None], array.T])
    if choice == 1:
        return array.astype(generator.choice(["i1", "i8", "f4", ">i4", "U1", "?"]))
    values = [np.nan, np.inf, 6e4, -6e4] if array.dtype.kind == "f" else [-1, 0, 1, 50, 2**31 - 1]
    array.flat[generator.randrange(array.size)] = np.array(generator.choice(values)).astype(
        array.dtype
    )
    return array


def spoil_header(value, generator):
    if isinstance(value, dict | list) and value and generator.random() < 0.75:
        value = value.copy()
        key = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if generator.random() < 0.2:
            del value[key]
        else:
            value[key] = spoil_header(value[key], generator)
        return value
    return generator.choice([None, -1, 10**30, 0.5, "", "x@0", [], [[]], {}, {"a": [9999]}, True])


@pytest.mark.filterwarnings("ignore:.*encountered in cast")
@pytest.mark.parametrize("name", ["hmm", "crf"])
def test_files_with_a_right_checksum_and_wrong_contents_never_reach_a_kernel(models, name):
    kind, header, arrays = contents_of(models[name])
    if name == "crf":  # fewer weights make for a quicker test, and are as valid
        arrays = {**arrays, "weights": arrays["weights"][:10_000]}
    generator = random.Random(0)
    refused = 0
    for trial in range(500):
        victim = generator.choice(sorted(arrays))
        if trial % 2:
            spoilt = header, {**arrays, victim: spoil_array(arrays[victim], generator)}
        else:
            spoilt = spoil_header(header, generator), arrays
        try:
            model = from_bytes(packed(container.Contents(kind, *spoilt)))
        except tagger.ModelError:
            refused += 1
        else:  # then it is a consistent model, though another one
            tagged = exercise(model)
            assert set(tagged.tags) <= set(model.tags())
            assert all(0 <= chance <= 1 for chance in tagged.probabilities)
    assert refused > 250
