"""One step of Baum-Welch: expected counts under a model, then the model that they favour."""

from collections.abc import Collection

from tagger import lattice
from tagger.lattice.checks import Scores
from tagger.markov.batches import Batch, run
from tagger.markov.chain import Chain
from tagger.markov.emissions import Emissions, as_matrix

PARTS = ("start", "transitions", "emissions")


def step(
    chain: Chain,
    emissions: Emissions,
    batches: list[Batch],
    alpha: float,
    learn: Collection[str],
    threads: int,
) -> tuple[Chain, Emissions, float]:
    """Return the next chain and emissions, and the log likelihood under the given ones."""

    def expect(batch: Batch) -> tuple[float, Scores, Scores]:
        trellis = emissions.trellis(batch.encoded, batch.offsets)
        found = lattice.posteriors(chain.transitions, trellis, count_edges=True)
        statistics = emissions.statistics(batch.encoded, as_matrix(trellis, found.cells, 0))
        return float(found.log_likelihoods.sum()), found.edges, statistics

    results = run(expect, batches, threads)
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
