"""The general HMM beside hmmlearn: the same models and observations, and the same answers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import tagger
from experiments.benchmarks.peers import unless_missing
from experiments.benchmarks.timing import AtLeast, Row, seconds, settings

SYMBOLS = 32
# States, sequences, and the length of each. Every job takes hmmlearn about a second at most.
CASES = [
    (2, 1, 1_000_000),
    (3, 1, 1_000_000),
    (8, 1, 500_000),
    (45, 1, 50_000),
    (256, 1, 2_000),
    (8, 10_000, 20),
]


class Job(NamedTuple):
    """One piece of work, done by each library."""

    name: str
    states: int
    steps: int
    ours: Callable[[], Any]
    theirs: Callable[[], Any]


def jobs(scale: float = 1.0) -> Iterator[Job]:
    """Yield Viterbi, forward, posteriors and a Baum-Welch step for each case.

    `scale` multiplies the amount of data. Each library gets it in the form that it asks for.
    """
    generator = np.random.default_rng(0)
    for states, count, length in CASES:
        if count == 1:
            length, case = max(1, round(length * scale)), f"{states} states"
        else:
            count, case = max(1, round(count * scale)), f"{states} states, sequences of {length}"
        rows = generator.dirichlet(np.ones(states), states + 1)
        table = generator.dirichlet(np.ones(SYMBOLS), states)
        symbols = generator.integers(SYMBOLS, size=(count, length))

        ours, sequences = tagger.HMM(rows[0], rows[1:], tagger.Categorical(table)), list(symbols)
        peer, data = partial(_peer, rows, table), (symbols.reshape(-1, 1), np.full(count, length))
        calls: list[tuple[str, Callable[..., Any], str]] = [
            ("Viterbi", ours.decode_many, "decode"),
            ("forward", ours.log_likelihood_many, "score"),
            ("posteriors", ours.posteriors_many, "predict_proba"),
            ("Baum-Welch step", partial(ours.baum_welch, iterations=1), "fit"),
        ]
        for name, our_call, their_method in calls:
            call, theirs = partial(our_call, sequences), partial(peer, their_method, *data)
            yield Job(f"{name}, {case}", states, symbols.size, call, theirs)


def rows() -> Iterator[Row]:
    for name, states, steps, ours, theirs in jobs(settings.scale):
        peer = {"hmmlearn": unless_missing(partial(_rate, steps, theirs))}
        job, case = name.split(", ", 1)
        target = None if job == "Baum-Welch step" else AtLeast(6 if states >= 40 else 2)
        yield Row(f"`HMM`: {job}", case, _rate(steps, ours), peer, "steps/s", target)


def _rate(steps: int, call: Callable[[], Any]) -> float:
    return steps / seconds(lambda _: call())


def _peer(rows: Any, table: Any, method: str, *data: Any) -> Any:
    """Call a new model each time, because `fit` changes it. Scaling is the faster way."""
    from hmmlearn.hmm import CategoricalHMM

    model = CategoricalHMM(
        len(table), n_features=SYMBOLS, n_iter=1, init_params="", implementation="scaling"
    )
    model.startprob_, model.transmat_, model.emissionprob_ = rows[0], rows[1:], table
    return getattr(model, method)(*data)
