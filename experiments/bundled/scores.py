"""The bundled model's accuracy: on gold tokens, in other cases, and from raw text.

Run: python -m experiments.bundled.scores
"""

from collections.abc import Callable, Iterator

import corpora
import tagger
from experiments.accuracy import OUT, publish_table
from tagger.sentences import Corpus

SPLITS = {"EWT test": ("en_ewt", "test"), "GUM dev": ("en_gum", "dev")}


def scores(model: tagger.Tagger, gold: Corpus) -> Iterator[tuple[str, float | None]]:
    """Yield each measure's name and value."""

    def retyped(style: Callable[[str], str]) -> float:
        sentences = [[(style(word), tag) for word, tag in sentence] for sentence in gold]
        return tagger.evaluate(model, sentences).accuracy

    xpos = tagger.evaluate(model, gold, tagset="xpos", probabilities=True)
    assert xpos.calibration
    raw = tagger.evaluate(model, gold, tagset="xpos", raw=True).raw
    assert raw
    yield "XPOS", xpos.accuracy
    yield "UPOS", tagger.evaluate(model, gold, tagset="upos").accuracy
    yield "XPOS, unknown words", xpos.unknown_accuracy
    yield "XPOS, text in lower case", retyped(str.lower)
    yield "XPOS, text in upper case", retyped(str.upper)
    yield "Expected calibration error", xpos.calibration.error
    yield "From raw text: word F1", raw.words.f1
    yield "From raw text: sentence F1", raw.sentences.f1
    yield "From raw text: XPOS F1", raw.tags.f1


if __name__ == "__main__":
    columns = [
        dict(scores(tagger.load(), tagger.read_corpus(corpora.fetch(name), split=split)))
        for name, split in SPLITS.values()
    ]
    rows = ([name, *(f"{100 * (c[name] or 0):.2f}" for c in columns)] for name in columns[0])
    publish_table(OUT / "bundled.md", ["%", *SPLITS], rows)
