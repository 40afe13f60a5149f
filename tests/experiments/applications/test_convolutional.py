import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from experiments.applications import convolutional as code


def test_one_bit_sends_the_generators():
    first, second = code.encode(np.array([1])).reshape(-1, 2).T
    assert ["".join(map(str, bits)) for bits in (first, second)] == ["1111001", "1011011"]


def test_the_nearest_other_codeword_is_ten_bits_away():
    """The code is linear, so this proves that any four flips are corrected."""
    zeros = code.modulate(code.encode(np.zeros(100, int)))
    _, runner_up = code.ENCODER.nbest(code.scores(zeros), 2)
    assert code.SENT[runner_up.states].sum() == 10


@given(bits=st.lists(st.integers(0, 1), min_size=1, max_size=20), data=st.data())
def test_any_four_flips_are_corrected(bits, data):
    sent = code.encode(np.array(bits))
    sent[list(data.draw(st.sets(st.integers(0, len(sent) - 1), min_size=4, max_size=4)))] ^= 1
    assert code.decode(code.modulate(sent)).tolist() == bits


def test_soft_beats_hard_beats_uncoded():
    rates = code.error_rates(4, 30, np.random.default_rng(0))
    assert rates["soft"] < rates["hard"] < rates["uncoded"]


def test_command(run, tmp_path):
    uncoded, decoded = run(code, "héllo there").splitlines()
    assert decoded == "decoded: 'héllo there'"
    assert "héllo there" not in uncoded
    assert "Flip fewer" in run(code, "a", "--flips", 9, status=1)
    run(code, "--blocks", 1)
    assert (tmp_path / "out/convolutional.png").read_bytes().startswith(b"\x89PNG")
