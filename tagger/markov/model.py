"""The hidden Markov model: a chain and emissions, and the questions that users ask of them."""

from collections.abc import Callable, Collection, Iterable
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from tagger import lattice
from tagger.errors import InputError
from tagger.files import PathLike
from tagger.lattice import Trellis
from tagger.lattice.checks import Scores
from tagger.markov import baum_welch, starting, storage
from tagger.markov.chain import Chain, SparseChain
from tagger.markov.emissions import Emissions, GivenScores, as_matrix
from tagger.markov.groups import Group, groups_of, length_of, run
from tagger.markov.names import Names
from tagger.markov.probabilities import require_amount, require_count
from tagger.markov.solver import Solver
from tagger.markov.starting import Declared, Family, HMMArguments
from tagger.progress import progress
from tagger.storage import container


class Decoding(NamedTuple):
    """A state for each observation, and the log of their joint probability."""

    states: Any
    """An array of numbers, or a list of names if the model has them."""
    log_prob: float


class Sample(NamedTuple):
    """A sequence drawn from a model."""

    states: Any
    observations: Any
    """None if the model has no emissions."""


class Training(NamedTuple):
    """What Baum-Welch found."""

    model: "HMM"
    log_likelihoods: list[float]
    """The log likelihood of all the sequences before each step."""
    converged: bool


class HMM:
    """A hidden Markov model. It is read-only, so threads can share it.

    `start` has shape (state,) and `transitions` (state, next state). Both hold probabilities, and
    `transitions` may be a SciPy sparse array. `states` names the states.

    Without `emissions`, each observation is the caller's own log scores: a row with a score for
    every state, or a dict from the only possible states to their scores.
    """

    def __init__(
        self,
        start: ArrayLike,
        transitions: Any,
        emissions: Emissions | None = None,
        states: Iterable[str] | None = None,
    ) -> None:
        self._chain = (SparseChain if hasattr(transitions, "tocsr") else Chain)(start, transitions)
        self._states = Names("state", self._chain.size, states)
        self._emissions = GivenScores(self._states) if emissions is None else emissions
        if not isinstance(self._emissions, Emissions):
            raise InputError(
                f"emissions is {type(emissions).__name__}. "
                "Give a tagger.Categorical, tagger.Gaussian or tagger.GaussianMixture."
            )
        if self._emissions.size != self._chain.size:
            raise InputError(
                f"start has {self._chain.size} states and emissions {self._emissions.size}. "
                "Give the emissions a row for each state."
            )

    @property
    def start(self) -> Scores:
        return self._chain.start

    @property
    def transitions(self) -> Any:
        return self._chain.matrix

    @property
    def emissions(self) -> Emissions | None:
        return None if isinstance(self._emissions, GivenScores) else self._emissions

    @property
    def states(self) -> tuple[str, ...] | None:
        return self._states.names

    def decode(self, observations: Any, *, beam: int | None = None) -> Decoding:
        """Find the most probable states. With `beam`, only that many survive each step."""
        states, scores = Solver(self._chain, beam).decode(self._score(observations))
        return Decoding(self._states.decode(states), scores.item())

    def nbest(self, observations: Any, count: int, *, beam: int | None = None) -> list[Decoding]:
        """Find the `count` most probable paths, best first; fewer if no more are possible."""
        [paths] = Solver(self._chain, beam).nbest(self._score(observations), count)
        return self._named(paths)

    def log_likelihood(self, observations: Any) -> float:
        """The log probability of the observations, summed over all paths."""
        return Solver(self._chain).log_likelihood(self._score(observations)).item()

    def posteriors(self, observations: Any) -> Scores:
        """Each state's probability given all the observations, in the shape (time, state)."""
        return Solver(self._chain).posteriors(self._score(observations)).cells

    def emission_scores(self, observations: Any) -> Scores:
        """Each observation's log probability in each state, in the shape (time, state)."""
        trellis = self._score(observations)
        return as_matrix(trellis, trellis.arrays().scores, -np.inf)

    def decode_many(
        self,
        sequences: Iterable[Any],
        *,
        beam: int | None = None,
        threads: int = 1,
        device: object = None,
    ) -> list[Decoding]:
        """`decode` for each sequence. With a `device`, such as "cuda", torch does the work."""
        solver = Solver(self._chain, beam, device)

        def work(group: Group, trellis: Trellis) -> Iterable[Decoding]:
            states, scores = solver.decode(trellis)
            return map(Decoding, group.split(self._states.decode(states)), scores.tolist())

        return self._for_each(sequences, solver, work, threads)

    def nbest_many(
        self, sequences: Iterable[Any], count: int, *, beam: int | None = None, threads: int = 1
    ) -> list[list[Decoding]]:
        """`nbest` for each sequence."""
        solver = Solver(self._chain, beam)

        def work(_: Group, trellis: Trellis) -> Iterable[list[Decoding]]:
            return map(self._named, solver.nbest(trellis, count))

        return self._for_each(sequences, solver, work, threads)

    def log_likelihood_many(
        self, sequences: Iterable[Any], *, threads: int = 1, device: object = None
    ) -> Scores:
        """`log_likelihood` for each sequence. `device` is as in `decode_many`."""
        solver = Solver(self._chain, device=device)

        def work(_: Group, trellis: Trellis) -> Any:
            return solver.log_likelihood(trellis).tolist()

        return np.array(self._for_each(sequences, solver, work, threads))

    def posteriors_many(
        self, sequences: Iterable[Any], *, threads: int = 1, device: object = None
    ) -> list[Scores]:
        """`posteriors` for each sequence. `device` is as in `decode_many`."""
        solver = Solver(self._chain, device=device)

        def work(group: Group, trellis: Trellis) -> list[Scores]:
            return group.split(solver.posteriors(trellis).cells)

        return self._for_each(sequences, solver, work, threads)

    def sample(self, length: int, *, seed: int | None = None) -> Sample:
        """Draw `length` states and their observations. The same seed gives the same sample."""
        require_count("length", length, least=0)
        require_count("seed", seed or 0, least=0)
        generator = np.random.default_rng(seed)
        states = self._chain.walk(length, generator)
        return Sample(self._states.decode(states), self._emissions.sample(states, generator))

    @classmethod
    def from_labelled(
        cls,
        sequences: Iterable[Any],
        labels: Iterable[Any],
        *,
        alpha: float = 1.0,
        states: Declared = None,
        allowed: ArrayLike | None = None,
        symbols: Declared = None,
        components: int | None = None,
        min_variance: ArrayLike | None = None,
        seed: int = 0,
    ) -> Self:
        """Count sequences whose states are known, and add `alpha` to every count.

        `states` and `symbols` are names or how many there are; by default, those in the data.
        `allowed`, of shape (state, next state), is false for moves that must stay impossible.
        With `components`, observations are real and each state has that many Gaussians.
        """
        family = Family(symbols, components, min_variance, seed)
        return cls(*starting.count(sequences, labels, states, alpha, allowed, family))

    @classmethod
    def random(
        cls,
        sequences: Iterable[Any],
        states: int | Iterable[str],
        *,
        symbols: Declared = None,
        components: int | None = None,
        min_variance: ArrayLike | None = None,
        seed: int = 0,
    ) -> Self:
        """Draw a random model for `baum_welch` to start from. See `from_labelled` for options."""
        family = Family(symbols, components, min_variance, seed)
        return cls(*starting.randomize(sequences, states, family))

    def baum_welch(
        self,
        sequences: Iterable[Any],
        *,
        iterations: int = 100,
        tolerance: float = 1e-6,
        alpha: float = 0.0,
        learn: Collection[str] = baum_welch.PARTS,
        threads: int = 1,
    ) -> Training:
        """Learn a new model from unlabelled sequences, starting from this one.

        It stops early when a step changes the log likelihood by less than `tolerance` for each
        observation. `alpha` is added to every expected count, but a probability of zero stays
        zero. Only the parts named in `learn` change.
        """
        require_count("iterations", iterations)
        require_amount("tolerance", tolerance)
        require_amount("alpha", alpha)
        learn = {learn} if isinstance(learn, str) else set(learn)
        if unknown := learn.difference(baum_welch.PARTS):
            raise InputError(f"cannot learn {unknown.pop()!r}. Choose from {baum_welch.PARTS}.")
        groups = groups_of(sequences, self._emissions, Solver(self._chain).group_cells)
        total = sum(int(group.offsets[-1]) for group in groups)
        starting.require_data(total)

        chain, emissions = self._chain, self._emissions
        history: list[float] = []
        for _ in progress(range(iterations), "Baum-Welch", "step"):
            chain, emissions, score = baum_welch.step(
                chain, emissions, groups, alpha, learn, threads
            )
            converged = bool(history) and abs(score - history[-1]) < tolerance * total
            history.append(score)
            if converged:
                break
        model = copy(self)
        model._chain, model._emissions = chain, emissions
        return Training(model, history, converged)

    def save(self, path: PathLike) -> None:
        """Write the model. A failure leaves the old file whole."""
        parts = HMMArguments(self.start, self.transitions, self.emissions, self.states)
        container.save(path, storage.pack(parts))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read what `save` wrote. The file is plain data, and every array in it is checked."""
        return container.load(path, storage.KIND, lambda contents: cls(*storage.unpack(contents)))

    def __repr__(self) -> str:
        emitting = type(self.emissions).__name__ if self.emissions else "no"
        return f"<HMM with {self._chain.size} states and {emitting} emissions>"

    def _score(self, observations: Any) -> Trellis:
        offsets = np.array([0, length_of(observations)], np.int64)
        return self._emissions.trellis(self._emissions.encode(observations), offsets)

    def _named(self, paths: list[lattice.Path]) -> list[Decoding]:
        return [Decoding(self._states.decode(states), score) for states, score in paths]

    def _for_each(
        self,
        sequences: Iterable[Any],
        solver: Solver,
        work: Callable[[Group, Trellis], Iterable[Any]],
        threads: int,
    ) -> list[Any]:
        def scored(group: Group) -> Iterable[Any]:
            return work(group, self._emissions.trellis(group.encoded, group.offsets))

        groups = groups_of(sequences, self._emissions, solver.group_cells)
        return [result for results in run(scored, groups, threads) for result in results]
