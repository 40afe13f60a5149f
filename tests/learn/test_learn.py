import numpy as np
import pytest

from tagger.learn.optimizer import AdaGrad, Dropout
from tagger.learn.templates import Templates, parse
from tagger.learn.weights import HashedWeights

ATTRIBUTES = ("word", "tag", "suffix3")


def test_adagrad_follows_its_formula():
    random = np.random.default_rng(0)
    start = random.normal(size=(6, 3)).astype(np.float32)
    rows = np.array([random.permutation(6)[:3] for _ in range(40)], np.int32)
    gradients = random.normal(size=(40, 3)).astype(np.float32)
    optimizer = AdaGrad(start, damping=0.3, negligible=0.5)
    optimizer.rate = 0.2
    optimizer.update_rows(rows, gradients)

    weights, squares = start.astype(float), np.full((6, 3), 0.3)
    for features, gradient in zip(rows, gradients * (abs(gradients) > 0.5), strict=True):
        present = features[features > 0]
        squares[present] += gradient**2
        weights[present] -= 0.2 * gradient / np.sqrt(squares[present])
    assert optimizer.weights == pytest.approx(weights, abs=1e-5)
    assert (optimizer.weights[0] == start[0]).all()


def test_rounded_weights_follow_the_exact_ones_and_saturate():
    optimizer, rounded = AdaGrad(np.zeros((2, 3)), damping=1), np.zeros(6, np.int8)
    optimizer.round_into(rounded, 0.01)
    optimizer.rate = 2
    optimizer.update_rows(np.array([[1]], np.int32), np.array([[0.1, -0.1, 50]], np.float32))
    assert rounded.tolist() == [0, 0, 0, -20, 20, -127]


def test_training_goes_on_from_saved_weights():
    array = np.arange(-50, 50, dtype=np.int8)
    weights = HashedWeights(array, 1, 64, step=0.5)
    weights.start_training(damping=1, negligible=0, dropout=0)
    assert (weights.optimizer.weights == array / 2).all()


@pytest.mark.parametrize("multiplier", [1, 0x9E3779B97F4A7C15])
def test_the_high_bits_of_a_key_choose_its_slot(multiplier):
    keys = np.random.default_rng(0).integers(0, 2**64, 50, np.uint64).tolist()
    weights = HashedWeights(np.zeros(1100, np.int8), 20, 1000, multiplier)
    expected = [(key * multiplier % 2**64 >> 32) * 1000 >> 32 for key in keys]
    assert weights.slots_of(keys).tolist() == expected


def test_a_row_may_not_run_past_the_array():
    with pytest.raises(ValueError, match="too few"):
        HashedWeights(np.zeros(1020, np.int8), 20, 1000)


@pytest.mark.parametrize("share", [0, 0.25, 0.5])
def test_dropout_leaves_out_its_share(share):
    rows = np.arange(1, 20_001).reshape(-1, 5)
    dropped = Dropout(share).dropped(rows)
    assert (dropped == 0).mean(axis=0) == pytest.approx([share] * 5, abs=0.025)
    assert ((dropped == rows) | (dropped == 0)).all()
    assert (dropped == Dropout(share).dropped(rows)).all()
    assert not share or (dropped != Dropout(share, seed=1).dropped(rows)).any()


def test_the_ways_to_write_a_part():
    assert parse("word@-1 tag+2 suffix3 word@verb-1", ATTRIBUTES) == [
        (0, "-1"), (1, "+2"), (2, "0"), (0, "verb-1"),
    ]  # fmt: skip


@pytest.mark.parametrize("text", ["", "lemma@0", "word@", "word-", "tag tag tag tag tag"])
def test_a_bad_template_is_named(text):
    with pytest.raises(ValueError, match=f"the template '{text}'"):
        parse(text, ATTRIBUTES)


def test_a_key_is_a_weighted_sum_of_the_parts():
    texts = ["word@-1", "tag word-1", "tag@0 tag+1 suffix3 word"]
    templates = Templates(texts, ATTRIBUTES, lambda number, size: [number, 10, 100, 1000, -1])
    assert templates.inputs == [(0, "-1"), (1, "0"), (1, "+1"), (2, "0"), (0, "0")]
    assert templates.keys_of([1, 2, 3, 4, 5]).tolist() == [10, 121, 4317]


def test_a_weight_of_32_is_worth_1_by_default():
    weights = HashedWeights(np.full(100, 32, np.int8), 1, 64)
    weights.start_training(damping=1, negligible=0, dropout=0)
    assert (weights.optimizer.weights == 1).all()
