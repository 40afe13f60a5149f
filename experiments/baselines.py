"""From the most frequent tag to the CRF, on the Penn Treebank sample.

Run: python -m experiments.baselines
"""

from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from experiments.accuracy import OUT, SCORE_HEADINGS, Scores, measure, penn_sample, publish_table
from tagger.sentences import Corpus

SYSTEMS: dict[str, dict[str, Any]] = {
    "Textbook Laplace HMM": {"order": 1, "smoothing": "laplace", "unknown": "uniform"},
    "Laplace with the unknown-word model": {"order": 1, "smoothing": "laplace"},
    "Default HMM": {},
    "CRF": {"method": "crf"},
}


def most_frequent_tag(train: Corpus, test: Corpus) -> Scores:
    """Give each word its commonest tag, and an unknown word the commonest tag of all."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in train:
        for word, tag in sentence:
            counts[word][tag] += 1
    usual = {word: tags.most_common(1)[0][0] for word, tags in counts.items()}
    default = Counter(tag for sentence in train for _, tag in sentence).most_common(1)[0][0]

    pairs = [pair for sentence in test for pair in sentence]
    known = [usual[word] == tag for word, tag in pairs if word in usual]
    unknown = [default == tag for word, tag in pairs if word not in usual]
    return Scores(
        fmean(known + unknown), fmean(known) if known else None, fmean(unknown) if unknown else None
    )


def run(train: Corpus, test: Corpus, out: Path = OUT) -> dict[str, Scores]:
    scores = {"Most frequent tag": most_frequent_tag(train, test)}
    scores |= {name: measure(train, test, **options) for name, options in SYSTEMS.items()}
    print(f"Trained on {train.name}, scored on {test.name}:\n")
    rows = ([name, *score.cells()] for name, score in scores.items())
    publish_table(out / "baselines.md", ["Tagger", *SCORE_HEADINGS], rows)
    return scores


if __name__ == "__main__":
    run(penn_sample("train"), penn_sample("test"))
