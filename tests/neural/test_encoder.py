"""Pieces, windows and vectors, and the checks on an encoder's files."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger

pytestmark = pytest.mark.torch


def opened(folder):
    import torch

    from tagger.neural.encoder import load_encoder

    return load_encoder(folder, None, torch.device("cpu"))


def reloaded(model):
    return tagger.Tagger.from_bytes(model.to_bytes())


@given(first=st.integers(0, 9), length=st.integers(0, 200), longest=st.integers(1, 40))
def test_windows_keep_each_piece_once_and_with_context(first, length, longest):
    from tagger.neural.pieces import windows_of

    windows = list(windows_of(first, first + length, longest))
    assert [piece for _, kept in windows for piece in kept] == list(range(first, first + length))
    for read, kept in windows:
        assert len(read) == min(longest, length)
        assert first <= read.start <= max(kept.start - longest // 8, first)
        assert min(kept.stop + longest // 8, first + length) <= read.stop <= first + length


@pytest.mark.parametrize("family", ["xlm-roberta", "bert"])
@pytest.mark.parametrize("has", [{}, {"avx2": True}], ids=["plain", "packed"])
def test_a_vector_is_the_mean_of_its_pieces(make_encoder, family, has, monkeypatch):
    import torch
    import transformers

    if not has.items() <= torch.cpu.get_capabilities().items():
        pytest.skip("this processor has no AVX2")
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: has)
    folder = make_encoder(family=family)
    encoder, words = opened(folder), ["The", "zebra", "ran"]
    ids, bounds = encoder.tokenizer.split(words)
    assert bounds[2] - bounds[1] > 1 and encoder.layers == [1, 2]
    network = transformers.AutoModel.from_pretrained(folder)
    states = network(torch.tensor([[0, *ids, 2]]), output_hidden_states=True).hidden_states
    expected = (states[1] + states[2])[0, 1 + bounds[1] : 1 + bounds[2]].mean(0) / 2
    assert torch.allclose(encoder.vectors(words, np.array([0, 3]))[1], expected, atol=1e-5)


def test_a_plain_vocabulary_file_serves_as_a_tokenizer(make_encoder):
    folder = make_encoder(family="bert")
    (folder / "tokenizer.json").unlink()
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ndog\n##s\n")
    assert opened(folder).tokenizer.split(["dogs", "cat"]).ids.tolist() == [5, 6, 1]


def test_the_end_of_a_long_sentence_is_read_in_context(encoder):
    def last_vector(words):
        return opened(encoder).vectors(words, np.array([0, len(words)]))[-1]

    words = ["the"] * 300
    assert not last_vector([*words, "a", "the"]).equal(last_vector([*words, "to", "the"]))


def test_other_weights_are_never_used(treebank, make_encoder, monkeypatch, caplog):
    own, other = make_encoder(), make_encoder(seed=1)
    monkeypatch.setenv("TAGGER_ENCODER", str(other))
    model = tagger.train(treebank[:5], method="neural", encoder=own, epochs=1, columns=())
    assert model.tag(["The"]) and "TAGGER_ENCODER is ignored" in caplog.text
    shutil.copytree(other, own, dirs_exist_ok=True)
    with pytest.raises(tagger.ModelError, match="differs in its weights"):
        reloaded(model).tag(["The"])


def test_a_folder_may_move_but_not_change(treebank, encoder, tmp_path, monkeypatch):
    first, second = shutil.copytree(encoder, tmp_path / "first"), tmp_path / "second"
    monkeypatch.chdir(tmp_path)
    model = tagger.train(treebank[:5], method="neural", encoder="first", epochs=1, columns=())
    expected = model.tag(["The", "ferry"])
    first.rename(second)
    with pytest.raises(tagger.ModelError, match=r"no encoder in .*first.*TAGGER_ENCODER"):
        reloaded(model).tag(["The"])

    monkeypatch.setenv("TAGGER_ENCODER", str(second))
    assert reloaded(model).tag(["The", "ferry"]) == expected
    saved = json.loads((second / "tokenizer.json").read_text())
    numbers = saved["model"]["vocab"]
    numbers["a"], numbers["e"] = numbers["e"], numbers["a"]
    (second / "tokenizer.json").write_text(json.dumps(saved))
    second.rename(first)
    monkeypatch.delenv("TAGGER_ENCODER")
    with pytest.raises(tagger.ModelError, match="differs in its weights or its vocabulary"):
        reloaded(model).tag(["The"])


def pickled(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


def cut_short(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:999])


def without_tokenizer(folder):
    (folder / "tokenizer.json").unlink()


def configured(**changes):
    def change(folder):
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))
        (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")

    return change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (pickled, "has no model.safetensors"),
        (cut_short, "cannot be used as an encoder"),
        (without_tokenizer, "it has no tokenizer.json"),
        (configured(num_hidden_layers=12), "it has no weights for"),
        (configured(model_type="own", auto_map={"AutoConfig": "own.Own"}), "custom code"),
    ],
)
def test_an_unusable_folder_is_named(treebank, encoder, tmp_path, damage, message):
    folder = shutil.copytree(encoder, tmp_path / "copy")
    damage(folder)
    with pytest.raises(tagger.ModelError, match=message) as raised:
        tagger.train(treebank[:5], method="neural", encoder=folder)
    assert str(folder) in str(raised.value) and not (folder / "ran").exists()


def test_an_absent_device_is_named(neural_model, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(tagger.InputError, match="finds no cuda device"):
        neural_model.with_device("cuda").tag(["Hi"])
    assert neural_model.with_device("cpu").tag(["Hi"]) == neural_model.tag(["Hi"])


@pytest.mark.parametrize(("cuda", "mps", "best"), [(1, 1, "cuda"), (0, 1, "mps"), (0, 0, "cpu")])
def test_the_best_device_is_the_default(monkeypatch, cuda, mps, best):
    from tagger.neural.devices import choose_device

    monkeypatch.setattr("torch.cuda.is_available", lambda: cuda)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: mps)
    assert choose_device(None).type == best


def test_the_bundled_model_s_teacher_tunes_and_labels(treebank, encoder, tmp_path, monkeypatch):
    from experiments.bundled import teacher
    from experiments.bundled.sentences import sentences_of
    from tagger.sentences import documents_of

    monkeypatch.setattr(teacher, "EPOCHS", 40)
    monkeypatch.setattr(teacher, "LEARNING_RATE", 5e-3)
    gold = list(sentences_of(documents_of(treebank[:2])))
    teacher.tune(gold, tmp_path / "teacher", str(encoder))
    texts = [[word.text for word in sentence] for sentence in gold]
    assert teacher.Teacher(tmp_path / "teacher").label(texts) == gold
