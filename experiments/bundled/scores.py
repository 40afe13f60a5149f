"""The bundled model's accuracy: on gold tokens, in other cases, and from raw text.

Run: python -m experiments.bundled.scores
"""

from collections.abc import Callable, Iterator
from statistics import fmean

import corpora
import tagger
from experiments.accuracy import OUT, publish_table
from tagger.sentences import Corpus

SPLITS = {"EWT test": ("en_ewt", "test"), "GUM dev": ("en_gum", "dev")}
COMMAS_IN_EWT = (";", "--", "–", "—")


def scores(model: tagger.Tagger, gold: Corpus) -> Iterator[tuple[str, float | None]]:
    """Yield each measure's name and value."""

    def retyped(style: Callable[[str], str]) -> float:
        sentences = [[(style(word), tag) for word, tag in sentence] for sentence in gold]
        return tagger.evaluate(model, sentences).accuracy

    result = tagger.evaluate(model, gold, tagset="xpos", probabilities=True)
    raw = tagger.evaluate(model, gold, tagset="xpos", raw=True).raw
    assert result.calibration and result.feats and result.lemmas
    assert raw and raw.feats and raw.lemmas
    yield "XPOS", result.accuracy
    yield "XPOS, in EWT's convention", in_ewt_convention(model, gold)
    yield "UPOS", tagger.evaluate(model, gold, tagset="upos").accuracy
    yield "FEATS", result.feats.accuracy
    yield "Lemmas", result.lemmas.accuracy
    yield "XPOS, unknown words", result.unknown_accuracy
    yield "XPOS, text in lower case", retyped(str.lower)
    yield "XPOS, text in upper case", retyped(str.upper)
    yield "XPOS, text in title case", retyped(lambda word: word[0].upper() + word[1:])
    yield "Expected calibration error", result.calibration.error
    yield "From raw text: word F1", raw.words.f1
    yield "From raw text: sentence F1", raw.sentences.f1
    yield "From raw text: XPOS F1", raw.tags.f1
    yield "From raw text: FEATS F1", raw.feats.f1
    yield "From raw text: lemma F1", raw.lemmas.f1


def in_ewt_convention(model: tagger.Tagger, gold: Corpus) -> float:
    """XPOS accuracy, after changing the model's ":" to "," on semicolons and dashes."""
    predicted = model.predict([[word for word, _ in sentence] for sentence in gold])
    return fmean(
        ("," if tag == ":" and word in COMMAS_IN_EWT else tag) == right
        for sentence, tags in zip(gold, predicted, strict=True)
        for (word, right), tag in zip(sentence, tags, strict=True)
    )


if __name__ == "__main__":
    columns = [
        dict(scores(tagger.load(), tagger.read_corpus(corpora.fetch(name), split=split)))
        for name, split in SPLITS.values()
    ]
    rows = ([name, *(f"{100 * (c[name] or 0):.2f}" for c in columns)] for name in columns[0])
    publish_table(OUT / "bundled.md", ["%", *SPLITS], rows)
