"""N-best lists of taggings, from the lattice's lists of paths."""

from tagger import lattice
from tagger.document import Tagging
from tagger.lattice import Transitions, Trellis
from tagger.models.lists import names

MOST_DRAWS = 256  # The search stops after so many paths for each tagging that is wanted.


def best_taggings(
    transitions: Transitions,
    trellis: Trellis,
    tags: list[str],
    count: int,
    beam: int | None,
    temperature: float,
) -> list[list[Tagging]]:
    """Return each sentence's `count` best different taggings, with their best paths' probabilities.

    In a model with two tag sets, paths that differ only in the other one give the same tagging.
    Then more paths are drawn, until there are enough taggings or no more paths.
    """
    totals = lattice.log_likelihood(transitions, trellis, temperature).tolist()

    def distinct(paths: list[lattice.Path], drawn: int, sentence: int) -> list[Tagging]:
        found: dict[tuple[str, ...], float] = {}
        for states, score in paths:
            found.setdefault(tuple(names(states, tags)), score / temperature - totals[sentence])
            if len(found) == count:
                break
        if len(found) < count and len(paths) == drawn < MOST_DRAWS * count:
            [paths] = lattice.nbest(transitions, trellis.sequence(sentence), 4 * drawn, beam)
            return distinct(paths, 4 * drawn, sentence)
        return [Tagging(list(tagging), min(0.0, score)) for tagging, score in found.items()]

    drawn = count if len(set(tags)) == len(tags) else 2 * count
    listed = lattice.nbest(transitions, trellis, drawn, beam)
    return [distinct(paths, drawn, sentence) for sentence, paths in enumerate(listed)]
