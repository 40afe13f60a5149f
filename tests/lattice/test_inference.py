"""Every algorithm against the enumeration of all paths."""

import itertools
import pickle
import tracemalloc
from dataclasses import dataclass
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tagger import InputError, NoPathError, lattice
from tagger.lattice import Transitions, Trellis

TOLERANCE = 1e-8
IMPOSSIBLE = -np.inf
SCORE_POOLS = [
    np.linspace(-5, 3, 97),
    [0.0, -1.0],  # ties
    [0.0, -0.5, -2.0, IMPOSSIBLE],
    [0.0, -1.0, -150.0, -400.0, -800.0, -3000.0, 700.0, IMPOSSIBLE],  # underflow
]
ONE_STATE = Transitions.dense([0], [[0]])
thorough = settings(max_examples=400)


@dataclass
class Case:
    kind: str
    transitions: Transitions
    trellis: Trellis
    cube: np.ndarray  # (state, next, next but one), with the boundary last
    sequences: list  # of positions, each {state: score}

    def steps(self, states):
        edge = self.trellis.size
        padded = [edge, edge, *states, edge]
        return list(zip(padded, padded[1:], padded[2:], strict=False))

    def score(self, sequence, states):
        own = sum(column[state] for column, state in zip(sequence, states, strict=True))
        return own + sum(self.cube[step] for step in self.steps(states))

    def paths(self, sequence):
        scored = {path: self.score(sequence, path) for path in itertools.product(*sequence)}
        return {path: score for path, score in scored.items() if score > IMPOSSIBLE}


def backing_off(cube, random, dense_rows):
    """Keep some of the cube's scores as seen trigrams, and replace the rest by backing off."""
    bigrams, weights = cube[0].copy(), random.choice([0, -0.5, -200, 1], cube.shape[:2])
    pairs = random.random(weights.shape) < 0.7
    seen = pairs[..., None] & (random.random(cube.shape) < 0.4)
    cube[~seen] = ((weights * pairs)[..., None] + bigrams)[~seen]
    pairs, trigrams = (random.permutation(np.argwhere(mask)) for mask in (pairs, seen))
    with mock.patch("tagger.lattice.edges.MOST_DENSE_EDGES", (len(cube) + dense_rows) * len(cube)):
        return Transitions.backing_off(
            bigrams, pairs, weights[*pairs.T], trigrams, cube[*trigrams.T]
        )


@st.composite
def cases(draw, possible=True):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = draw(st.integers(1, 7))
    kind = draw(st.sampled_from(["dense", "sparse", "second order", "backing off"]))
    cube = random.choice(draw(st.sampled_from(SCORE_POOLS)), (size + 1,) * 3)
    if kind == "second order":
        seen = np.argwhere(np.ones_like(cube))
        pairs = seen[:: size + 1, :2]
        transitions = Transitions.backing_off(cube[0], pairs, [0] * len(pairs), seen, cube.ravel())
    elif kind == "backing off":
        transitions = backing_off(cube, random, dense_rows=draw(st.sampled_from([0, 2, 99])))
    else:
        cube[0, size, size] = 0
        cube[:] = cube[0]
        start, matrix, end = cube[0, size, :size], cube[0, :size, :size], cube[0, :size, size]
        edges = np.nonzero(matrix > IMPOSSIBLE)
        transitions = Transitions.dense(start, matrix, end)
        if kind == "sparse":
            transitions = Transitions.sparse(start, *edges, matrix[edges], end)

    lengths = draw(st.lists(st.integers(0, 4 if size < 5 else 3), max_size=3))
    table = random.choice(draw(st.sampled_from(SCORE_POOLS)), (4, size))
    if not possible:
        lengths.append(3)
        table[random.random(table.shape) < 0.7] = IMPOSSIBLE
    columns = random.integers(0, 4, sum(lengths))
    kept = np.ones(table.shape, bool)
    trellis = Trellis.dense(table)
    if draw(st.booleans()):
        kept = random.random(table.shape) < 0.5
        kept[range(4), random.integers(0, size, 4)] = True
        cells = kept.sum(1), np.nonzero(kept)[1], table[kept]
        trellis = Trellis.of_candidates(size, *cells)
    trellis = trellis.take(columns, np.cumsum([0, *lengths]))
    positions = ({s: table[c, s] for s in np.flatnonzero(kept[c]).tolist()} for c in columns)
    sequences = [list(itertools.islice(positions, length)) for length in lengths]
    case = Case(kind, transitions, trellis, cube, sequences)
    assume(all(case.paths(sequence) for sequence in sequences) == possible)
    return case


def close(expected):
    return pytest.approx(expected, abs=TOLERANCE)


@thorough
@given(cases())
def test_viterbi_finds_the_best_path(case):
    paths = lattice.viterbi(case.transitions, case.trellis)
    for number, sequence in enumerate(case.sequences):
        states = paths.states[slice(*case.trellis.arrays().offsets[number : number + 2])]
        best = max(case.paths(sequence).values())
        assert paths.scores[number] == close(best)
        assert case.score(sequence, states) == close(best)


@given(cases(), st.integers(1, 30))
def test_a_beam_gives_a_real_path_and_a_wide_one_gives_the_best(case, beam):
    exact = lattice.viterbi(case.transitions, case.trellis)
    wide = beam >= case.trellis.size**case.transitions.order
    try:
        paths = lattice.viterbi(case.transitions, case.trellis, beam)
    except NoPathError:
        assert not wide
        return
    for number, sequence in enumerate(case.sequences):
        states = paths.states[slice(*case.trellis.arrays().offsets[number : number + 2])]
        assert case.score(sequence, states) == close(paths.scores[number])
    assert (paths.scores <= exact.scores).all()
    assert not wide or paths.states.tolist() == exact.states.tolist()


@pytest.mark.parametrize("beam", [1, 2, 5, 11])
def test_a_beam_keeps_exactly_its_width(beam):
    scores = np.random.default_rng(beam).integers(0, 4, (1, 12)).astype(float)
    transitions = Transitions.dense(np.zeros(12), np.zeros((12, 12)))
    [paths] = lattice.nbest(transitions, Trellis.dense(scores), 99, beam)
    assert [path.states[0] for path in paths] == np.argsort(-scores[0], stable=True)[:beam].tolist()


@thorough
@given(cases(), st.integers(1, 40))
def test_nbest_lists_the_best_paths_once_each(case, count):
    ranked = lattice.nbest(case.transitions, case.trellis, count)
    for sequence, paths in zip(case.sequences, ranked, strict=True):
        expected = case.paths(sequence)
        scores = [path.log_prob for path in paths]
        assert scores == close(sorted(expected.values(), reverse=True)[:count])
        assert scores == close([expected[tuple(path.states)] for path in paths])
        assert len({tuple(path.states) for path in paths}) == len(paths)
    firsts = [state for paths in ranked for state in paths[0].states]
    assert firsts == lattice.viterbi(case.transitions, case.trellis).states.tolist()


@thorough
@given(cases(), st.sampled_from([1, 2.5]))
def test_forward_backward_sums_over_all_paths(case, temperature):
    totals, cells, uses = [], [], np.zeros_like(case.cube)
    for sequence in case.sequences:
        paths = {path: score / temperature for path, score in case.paths(sequence).items()}
        totals.append(np.logaddexp.reduce(list(paths.values())))
        chances = {path: np.exp(score - totals[-1]) for path, score in paths.items()}
        for position, column in enumerate(sequence):
            cells += [sum(p for path, p in chances.items() if path[position] == s) for s in column]
        for path, chance in chances.items():
            for step in case.steps(path):
                uses[step] += chance
    transitions = case.transitions
    countable = case.kind != "backing off"
    if transitions.order == 1:
        uses = uses.sum(0)
    if case.kind == "second order":  # the bigrams' rows come first, and no path needs them
        uses = np.concatenate([np.zeros_like(uses[:1]), uses])
    if transitions.is_sparse:
        uses = uses[
            np.repeat(range(len(uses)), np.diff(transitions.edges.bounds)),
            transitions.edges.targets,
        ]

    for trellis in (case.trellis, pickle.loads(pickle.dumps(case.trellis))):
        found = lattice.posteriors(transitions, trellis, countable, temperature)
        assert found.log_likelihoods == close(totals)
        assert found.cells == close(cells)
        assert not countable or found.edges == close(uses.ravel())
        assert lattice.log_likelihood(transitions, trellis, temperature) == close(totals)


@given(cases())
def test_partial_paths_add_up_along_the_winner(case):
    paths = lattice.viterbi(case.transitions, case.trellis)
    working = iter(lattice.partial_paths(case.transitions, case.trellis))
    states = iter(paths.states.tolist())
    for sequence, total in zip(case.sequences, paths.scores, strict=True):
        path = list(itertools.islice(states, len(sequence)))
        *steps, last_step = case.steps(path)
        best, place = 0, 0
        for column, step in zip(sequence, steps, strict=True):
            ways = next(working)
            for way, score in zip(ways, column.values(), strict=True):
                assert way.best == way.earlier + way.transition + score
            winner = list(column).index(step[-1])
            assert ways[winner].earlier == best
            assert ways[winner].transition == case.cube[step] == case.transitions.score(*step)
            assert ways[winner].source == place
            best, place = ways[winner].best, winner
        assert best + case.cube[last_step] == total


def test_backing_off_takes_memory_for_what_was_seen():
    side, random = 1500, np.random.default_rng(0)
    trigrams = np.unique(random.integers(side, size=(50_000, 3)), axis=0)
    pairs, bigrams = np.unique(trigrams[:, :2], axis=0), np.zeros((side, side))
    tracemalloc.start()
    transitions = Transitions.backing_off(
        bigrams, pairs, np.full(len(pairs), -2), trigrams, np.full(len(trigrams), -1)
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # a row for each pair would take 590 MB
    first, second, third = trigrams[-1]
    assert transitions.score(first, second, third) == -1
    assert transitions.score(first, second, third - 1) == -2
    with pytest.raises(InputError, match="cannot be counted"):
        lattice.posteriors(transitions, Trellis.dense(np.zeros((0, side - 1))), count_edges=True)


@given(cases(possible=False))
def test_every_algorithm_names_the_same_dead_end(case):
    places = set()
    for algorithm in (lattice.viterbi, lattice.log_likelihood, lattice.posteriors):
        with pytest.raises(NoPathError) as caught:
            algorithm(case.transitions, case.trellis)
        places.add((caught.value.sequence, caught.value.position))
    [(sequence, _)] = places
    assert sequence == [bool(case.paths(each)) for each in case.sequences].index(False)


def test_the_dead_end_is_the_first_impossible_position():
    scores = np.zeros((5, 2))
    scores[3] = IMPOSSIBLE
    with pytest.raises(NoPathError, match=r"sequence 1 .* position 2"):
        lattice.viterbi(Transitions.dense([0, 0], np.zeros((2, 2))), Trellis.dense(scores, [1, 4]))


def test_ties_go_to_the_lowest_state():
    transitions = Transitions.dense(np.zeros(3), np.zeros((3, 3)))
    trellis = Trellis.dense([[-1, 0, 0], [0, 0, 0], [-1, 0, 0]])
    for beam in (None, 1):
        assert lattice.viterbi(transitions, trellis, beam).states.tolist() == [1, 0, 1]


def test_a_path_that_fades_slowly_can_still_win():
    transitions = Transitions.dense([0, 0], [[0, IMPOSSIBLE], [IMPOSSIBLE, 0]])
    trellis = Trellis.dense([[0, -1], [-1, 0]]).take([0] * 2000 + [1] * 2001, [0, 4001])
    found = lattice.posteriors(transitions, trellis)
    assert found.log_likelihoods == close([np.logaddexp(-2000, -2001)])
    assert found.cells[1] == close(1 / (1 + np.exp(-1)))


def test_transitions_can_be_pickled_after_use():
    transitions, trellis = Transitions.dense([0, -1], np.eye(2)), Trellis.dense(np.eye(2))
    expected = lattice.viterbi(transitions, trellis).scores
    assert lattice.viterbi(pickle.loads(pickle.dumps(transitions)), trellis).scores == expected


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Trellis.dense([[0, np.nan]]), r"scores\[0, 1\] is nan"),
        (lambda: Trellis.dense([0, 0]), r"shape \(2,\)"),
        (lambda: Trellis.dense([[0], [0]], [1]), "add up to 1"),
        (lambda: Trellis.of_candidates(2, [2], [1, 0], [0, 0]), "out of order"),
        (lambda: Trellis.of_candidates(2, [1, 0], [1], [0]), "position 1 has no candidates"),
        (lambda: Transitions.dense([0, 0], [[0, 0]]), r"shape \(2, 2\) is needed"),
        (lambda: Transitions.sparse([0, 0], [1, 1], [0, 0], [0, 0]), "from 1 to 0 is given twice"),
        (lambda: Transitions.of_rows([[0, 0]]), "Give a square"),
        (lambda: Transitions.backing_off(np.eye(2), [], [], [[0, 1, 0]], [0]), "none of the pairs"),
        (lambda: Transitions.backing_off(np.eye(2), [[0, 1]] * 2, [0, 0], [], []), "given twice"),
        (lambda: Transitions.backing_off(np.eye(2), [0, 1], [0], [], []), "2 states in each row"),
        (lambda: lattice.log_likelihood(ONE_STATE, Trellis.dense([[0]]), 0), "temperature is 0"),
        (lambda: lattice.viterbi(ONE_STATE, Trellis.dense([[0, 0]])), "2 states"),
        (lambda: lattice.viterbi(ONE_STATE, Trellis.dense([[0]]), 0), "beam"),
    ],
)
def test_bad_arrays_never_reach_a_kernel(build, message):
    with pytest.raises(InputError, match=message):
        build()
