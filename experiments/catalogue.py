"""Every language of the catalogue, from raw text, beside plain baselines.

A model learns from the first nine tenths of one small file of a treebank, and is scored on the
rest. That is far less data than `--language` uses, so the table is for finding faults and for
comparing two versions of the code, and does not show how good a language's model is.

Run: python -m experiments.catalogue [NAME]... [--method hmm] [--json NEW] [--compare OLD]
"""

import json
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import fmean
from typing import Any

import click

import corpora
import tagger
from corpora.registry import DEV_FILES, TreebankFolder
from experiments.accuracy import OUT, publish_table
from tagger.languages.dictionaries import is_recommended, read_dictionaries
from tagger.progress import progress
from tagger.sentences import Sentence

Scores = dict[str, float | None]
"""Percentages, by the names in `MEASURES` and `BASELINES`. None if the treebank lacks a column."""
Results = dict[str, dict[str, Scores]]
"""Scores by method, and then by treebank."""

# The first five are F1 from raw text. The last is accuracy on gold tokens that training lacked.
MEASURES = {
    "words": "Words",
    "sentences": "Sentences",
    "upos": "UPOS",
    "feats": "FEATS",
    "lemmas": "Lemmas",
    "unseen_lemmas": "Unseen lemmas",
}
# The first is F1 of words. The others are accuracy of lemmas on gold tokens.
BASELINES = {
    "cut_at_spaces": "Cut at spaces",
    "commonest_lemma": "Commonest lemma",
    "own_lemma": "Unseen as own lemma",
}
_WHOLE = [name for name, data in corpora.DATA_SETS.items() if isinstance(data, TreebankFolder)]
NAMES = sorted([*DEV_FILES.members, *_WHOLE])
TRAINING_SHARE = 0.9
SHORT_WORDS = 5000  # the short form, which the tests run, trains on no more


def split(name: str, short: bool = False) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences of a treebank's small file to train on, and those to score."""
    if name in DEV_FILES.members:
        path = corpora.fetch(DEV_FILES.name) / f"{name}.conllu.gz"
    else:
        path = corpora.fetch(name) / f"{name}-ud-dev.conllu"
    sentences = tagger.read_corpus(path)
    cut = int(TRAINING_SHARE * len(sentences))
    train, test = sentences[:cut], sentences[cut:]
    if short:
        train = train[: bisect(list(accumulate(map(len, train))), SHORT_WORDS)]
    return train, test


def measure(train: Sequence[Sentence], test: Sequence[Sentence], **options: Any) -> Scores:
    """Train with these options, and score the model and the baselines."""
    model = tagger.train(train, **options)
    raw = tagger.evaluate(model, test, tagset="upos", raw=True).raw
    assert raw is not None
    matches = raw.words, raw.sentences, raw.tags, raw.feats, raw.lemmas
    scores = {name: part and 100 * part.f1 for name, part in zip(MEASURES, matches, strict=False)}
    return scores | {"cut_at_spaces": _cut_at_spaces(test)} | _lemma_scores(model, train, test)


def _cut_at_spaces(test: Sequence[Sentence]) -> float:
    """F1 of taking whatever stands between spaces for a word."""
    right = found = 0
    for sentence in test:
        spaces = sentence.spaces or [True] * len(sentence)
        has_space_before = [True, *spaces[:-1]]
        has_space_after = [*spaces[:-1], True]
        fused = {at for token in sentence.multiwords for at in range(token.first, token.stop)}
        right += sum(
            has_space_before[at] and has_space_after[at] and at not in fused and " " not in word
            for at, (word, _) in enumerate(sentence)
        )
        found += len((sentence.text or "").split())
    return 200 * right / (found + sum(map(len, test)))


def _lemma_scores(
    model: tagger.Tagger, train: Sequence[Sentence], test: Sequence[Sentence]
) -> Scores:
    """On gold tokens: the model on unseen words, and the two baselines for lemmas."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, lemma in _words_and_lemmas(train):
        seen[word][lemma] += 1
    predicted: list[str | None] = [None] * sum(map(len, test))
    if "lemma" in model.columns:
        annotated = model.annotate([word for word, _ in sentence] for sentence in test)
        predicted = [token.lemma for sentence in annotated for token in sentence]

    outcomes: defaultdict[str, list[bool]] = defaultdict(list)
    for (word, gold), given in zip(_words_and_lemmas(test), predicted, strict=True):
        if gold == "_":
            continue
        if word in seen:
            outcomes["commonest_lemma"].append(seen[word].most_common(1)[0][0] == gold)
        else:
            outcomes["commonest_lemma"].append(word == gold)
            outcomes["own_lemma"].append(word == gold)
            outcomes["unseen_lemmas"].append(given == gold)
    names = "unseen_lemmas", "commonest_lemma", "own_lemma"
    return {name: 100 * fmean(outcomes[name]) if outcomes[name] else None for name in names}


def _words_and_lemmas(sentences: Iterable[Sentence]) -> Iterable[tuple[str, str]]:
    for sentence in sentences:
        lemmas = sentence.morphology.get("lemma", ["_"] * len(sentence))
        yield from zip([word for word, _ in sentence], lemmas, strict=True)


def table(scores: Mapping[str, Scores], earlier: Mapping[str, Scores]) -> list[list[str]]:
    """A row for each treebank and one of means, with the change from any earlier scores."""
    rows = [[name, *_cells([scores[name]], [earlier.get(name, {})])] for name in scores]
    before = [earlier.get(name, {}) for name in scores]
    return [*rows, ["Mean", *_cells(list(scores.values()), before)]]


def _cells(scores: Sequence[Scores], earlier: Sequence[Scores]) -> list[str]:
    """The mean of each measure over these treebanks."""
    cells = []
    for name in MEASURES | BASELINES:
        pairs = [(new[name], old.get(name)) for new, old in zip(scores, earlier, strict=True)]
        figures = [new for new, _ in pairs if new is not None]
        changes = [new - old for new, old in pairs if new is not None and old is not None]
        cell = f"{fmean(figures):.2f}" if figures else ""
        if changes and name in MEASURES:
            cell += f" ({fmean(changes):+.2f})"
        cells.append(cell)
    return cells


def losses(
    scores: Mapping[str, Scores], earlier: Mapping[str, Scores], tolerance: float
) -> list[str]:
    """A line for each F1 from raw text that has fallen by more than `tolerance`."""
    lines = []
    for treebank in scores:
        for name in list(MEASURES)[:5]:
            new, old = scores[treebank][name] or 0.0, earlier.get(treebank, {}).get(name)
            if old is not None and old - new > tolerance:
                lines.append(f"{treebank} {name}: {old:.2f} to {new:.2f}")
    return lines


def _chosen(codes: Sequence[str]) -> list[str]:
    """The treebanks that these names or language codes select. With none, all are selected."""
    for code in codes:
        if not any(re.match(rf"{re.escape(code)}(_|$)", name) for name in NAMES):
            raise click.BadParameter(f"{code}. Choose from {', '.join(NAMES)}.")
    return [name for name in NAMES if not codes or {name, name.partition("_")[0]} & set(codes)]


@click.command()
@click.argument("codes", metavar="[NAME]...", nargs=-1)
@click.option("--method", "methods", multiple=True, default=["crf"], help="Repeat it for several.")
@click.option("--short", is_flag=True, help=f"Train on at most {SHORT_WORDS:,} words.")
@click.option("--dictionary", is_flag=True, help="Score only languages with one, and use it.")
@click.option("--json", "saved", type=Path, help="Write the scores to this file.")
@click.option("--compare", type=click.Path(exists=True), help="Scores that --json wrote earlier.")
@click.option("--tolerance", default=0.3, help="With --compare, list the losses larger than this.")
def main(
    codes: tuple[str, ...],
    methods: tuple[str, ...],
    short: bool,
    dictionary: bool,
    saved: Path | None,
    compare: str | None,
    tolerance: float,
) -> None:
    """Score these treebanks (fr_gsd) or languages (fr), or all of them."""
    earlier: Results = json.loads(Path(compare).read_text(encoding="utf-8")) if compare else {}
    results: Results = {method: {} for method in methods}
    failures = []
    for name in progress(_chosen(codes), "Scoring", "treebank"):
        language = name.partition("_")[0]
        if dictionary and not is_recommended(language):
            continue
        train, test = split(name, short)
        words = read_dictionaries(language if dictionary else None)
        for method in methods:
            try:
                results[method][name] = measure(train, test, method=method, dictionary=words)
            except Exception as error:  # one broken language must not hide the others' scores
                failures.append(f"{name} with the {method} failed: {error!r}")
        if saved:
            saved.write_text(json.dumps(results, indent=1), encoding="utf-8")

    for method, scores in results.items():
        header = [f"{method.upper()}, %", *MEASURES.values(), *BASELINES.values()]
        rows = table(scores, earlier.get(method, {}))
        publish_table(OUT / f"catalogue-{method}.md", header, rows)
        for line in losses(scores, earlier.get(method, {}), tolerance):
            print(f"Loss with the {method}: {line}")
    if failures:
        raise click.ClickException("\n".join(failures))


if __name__ == "__main__":
    main()
