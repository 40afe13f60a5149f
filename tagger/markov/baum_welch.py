"""One step of Baum-Welch, which finds expected counts and re-estimates the model from them."""

from collections.abc import Collection

from tagger.lattice.checks import Scores
from tagger.markov.chain import Chain
from tagger.markov.emissions import Emissions
from tagger.markov.groups import Group, run
from tagger.markov.solver import Solver

PARTS = ("start", "transitions", "emissions")


def step(
    chain: Chain,
    emissions: Emissions,
    groups: list[Group],
    alpha: float,
    learn: Collection[str],
    threads: int,
) -> tuple[Chain, Emissions, float]:
    """Return the next chain and emissions, and the log likelihood under the given ones."""

    def expect(group: Group) -> tuple[float, Scores, Scores]:
        trellis = emissions.trellis(group.encoded, group.offsets)
        found = Solver(chain).posteriors(trellis, count_edges=True)
        statistics = emissions.statistics(group.encoded, found.cells)
        return float(found.log_likelihoods.sum()), found.edges, statistics

    results = run(expect, groups, threads)
    log_likelihood, uses, statistics = next(results)
    for more_likelihood, more_uses, more_statistics in results:
        log_likelihood += more_likelihood
        uses += more_uses
        statistics += more_statistics

    return (
        chain.reestimated(uses, alpha, start="start" in learn, matrix="transitions" in learn),
        emissions.reestimated(statistics, alpha) if "emissions" in learn else emissions,
        log_likelihood,
    )
