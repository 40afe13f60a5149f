import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

import tagger
from tagger.models import from_bytes
from tagger.storage import container
from tagger.storage.part import Part
from tagger.text import Tokenizer

TEXT = 'The zorbs were "quietly" working in Lisbon\'s 3 mills. Go!'


def exercise(model):
    batch = model.tokenizer.split(TEXT)
    tagged = model.tag_batch(batch, probabilities=True, nbest=2)
    return tagged.columns, tagged.probabilities, tagged.alternatives, tagged.nbest


def contents_of(model):
    return container.read(
        io.BytesIO(model.to_bytes()), "model", "tagger", lambda contents: contents
    )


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


def test_each_fault_has_its_own_message(models, tmp_path, monkeypatch):
    data = models["hmm"].to_bytes()
    (tmp_path / "cut").write_bytes(data[: len(data) // 2])
    (tmp_path / "text").write_text("Time/NN flies/VBZ\n")
    np.savez(tmp_path / "arrays.npz", a=[1])
    tagger.HMM([1], [[1]], tagger.Categorical([[1]])).save(tmp_path / "general")
    with monkeypatch.context() as patch:
        patch.setattr(container, "FORMAT", container.FORMAT + 1)
        models["hmm"].save(tmp_path / "future")
    contents = contents_of(models["hmm"])
    scorer = contents.parts["scorer"]
    for name, part in {"scorer": scorer._replace(version=2), "parser": scorer}.items():
        (tmp_path / name).write_bytes(
            packed(contents._replace(parts=contents.parts | {name: part}))
        )
    for name, message in {
        "scorer": "has version 2 of its HMM.*Upgrade",
        "parser": "has a part named 'parser'.*Upgrade",
        "absent": "cannot open this model",
        "cut": "is damaged",
        "text": "not a tagger model",
        "arrays.npz": "not a tagger model",
        "general": "tagger.HMM.load",
        "future": "has format 4.*Upgrade",
    }.items():
        with pytest.raises(tagger.ModelError, match=f"{name}: .*{message}") as caught:
            tagger.load(tmp_path / name)
        assert "\n" not in str(caught.value)


def repacked(model, changes, packing=zipfile.ZIP_STORED):
    """A model's bytes, with right checksums and with some members replaced or added."""
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(model.to_bytes())) as old,
        zipfile.ZipFile(stream, "w", packing) as new,
    ):
        for name, data in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, data)
    return stream.getvalue()


def test_a_pickle_inside_is_never_run(models, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    trap = io.BytesIO()
    np.save(trap, np.array([Trap()]), allow_pickle=True)
    with pytest.raises(tagger.ModelError, match="damaged"):
        from_bytes(repacked(models["hmm"], {"scorer/word_keys.npy": trap.getvalue()}))
    assert not (tmp_path / "ran").exists()
    np.load(io.BytesIO(trap.getvalue()), allow_pickle=True)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pad.npy": 5 << 20}, "pad.npy inflates past the limit of 4 MiB"),
        ({"tagger.json": 5 << 20}, "tagger.json inflates past the limit of 4 MiB"),
        ({f"{number}.npy": 4 << 20 for number in range(17)}, "inflates by over 64 MiB"),
    ],
)
def test_a_file_that_inflates_too_far_is_refused(models, changes, message):
    padding = {name: bytes(size) for name, size in changes.items()}
    with pytest.raises(tagger.ModelError, match=message):
        from_bytes(repacked(models["hmm"], padding, zipfile.ZIP_DEFLATED))


def test_an_array_cannot_be_listed_twice(models):
    header = json.loads(zipfile.ZipFile(io.BytesIO(models["hmm"].to_bytes())).read("tagger.json"))
    header["parts"]["scorer"]["arrays"] *= 2
    with pytest.raises(tagger.ModelError, match="damaged"):
        from_bytes(repacked(models["hmm"], {"tagger.json": json.dumps(header)}))


def test_what_is_written_stays_within_the_limits():
    arrays = {str(number): np.zeros(3 << 20, np.int8) for number in range(25)}
    data = packed(container.Contents("zeros", {"all": Part({}, arrays)}))
    assert len(container.read(io.BytesIO(data), "", "zeros", lambda c: c.parts["all"].arrays)) == 25


def test_the_words_are_saved(model, sample_corpus):
    words = from_bytes(model.to_bytes()).scorer.vocabulary.words
    assert "The" in words
    assert all(map(model.knows, words))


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
    parts = contents_of(models[name]).parts
    parts = {owner: parts[owner] for owner in ("model", "labels", "scorer")}
    parts["tokenizer"] = Tokenizer.train({"the": 1}).saved()
    header = {owner: json.loads(json.dumps(part.fields)) for owner, part in parts.items()}
    arrays = parts["scorer"].arrays
    if name == "crf":  # fewer weights make for a quicker test, and are as valid
        arrays = {**arrays, "weights": arrays["weights"][:10_000]}
    generator = random.Random(0)
    refused = 0
    for trial in range(700):
        victim, fields, spoilt = generator.choice(sorted(arrays)), dict(header), arrays
        if trial % 2:
            spoilt = {**arrays, victim: spoil_array(arrays[victim], generator)}
        else:
            owner = generator.choice([*header, "scorer", "scorer"])
            fields[owner] = spoil_header(header[owner], generator)
        saved = {
            owner: part._replace(
                fields=fields[owner], arrays=spoilt if owner == "scorer" else part.arrays
            )
            for owner, part in parts.items()
        }
        try:
            model = from_bytes(packed(container.Contents("tagger", saved)))
        except tagger.ModelError:
            refused += 1
        else:  # then it is a consistent model, though another one
            columns, probabilities, *_ = exercise(model)
            assert set(columns[model.tagsets[0]]) <= set(model.tags())
            assert all(0 <= chance <= 1 for chance in probabilities)
    assert refused > 250


def test_a_damaged_lemmatizer_is_refused_when_it_is_first_used(models, tmp_path):
    contents = contents_of(models["hmm"])
    parts = contents.parts | {"lemmatizer": Part({})}
    (tmp_path / "model").write_bytes(packed(contents._replace(parts=parts)))
    [[token]] = tagger.load(tmp_path / "model").tag_text("Go")
    with pytest.raises(tagger.ModelError, match="model: this model is damaged"):
        assert token.lemma
