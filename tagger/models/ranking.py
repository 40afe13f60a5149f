"""N-best lists of taggings, from the lattice's lists of paths."""

from tagger import lattice
from tagger.lattice import Transitions, Trellis
from tagger.models import _results

MOST_DRAWS = 256  # paths for each tagging wanted

Ranked = list[tuple[list[str], float]]


def best_taggings(
    transitions: Transitions, trellis: Trellis, tags: list[str], count: int, beam: int | None
) -> list[Ranked]:
    """Each sentence's `count` best different taggings, with the score of the best path of each.

    In a model with two tag sets, paths that differ only in the other one give the same tagging.
    Then more paths are drawn, until there are enough taggings or no more paths.
    """

    def distinct(paths: list[lattice.Path], drawn: int, sentence: int) -> Ranked:
        found: dict[tuple[str, ...], float] = {}
        for states, score in paths:
            found.setdefault(tuple(_results.names(states, tags)), score)
            if len(found) == count:
                break
        if len(found) < count and len(paths) == drawn < MOST_DRAWS * count:
            alone = trellis.sequence(sentence)
            [paths] = lattice.nbest(transitions, alone, 4 * drawn, beam)
            return distinct(paths, 4 * drawn, sentence)
        return [(list(tagging), score) for tagging, score in found.items()]

    drawn = count if len(set(tags)) == len(tags) else 2 * count
    listed = lattice.nbest(transitions, trellis, drawn, beam)
    return [distinct(paths, drawn, sentence) for sentence, paths in enumerate(listed)]
