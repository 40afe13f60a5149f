"""The neural method beside the CRF, both trained as `--language` would train them.

Models are kept in out/neural, so a stopped run resumes. Delete that folder to train again.

Run: python -m experiments.neural.accuracy [TREEBANK]... [--split dev]
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import click

import corpora
import tagger
from corpora.registry import DEV_FILES
from experiments.accuracy import OUT, publish_table
from tagger.languages.dictionaries import is_recommended
from tagger.sentences import Sentence

FOLDER = OUT / "neural"
AVERAGED = ("fr_sequoia", "tr_imst", "af_afribooms", "cy_ccg")
UNKNOWN_TO_ENCODER = ("wo_wtb", "sme_giella")
TREEBANKS = (*AVERAGED, "cs_cltt", "en_ewt", *UNKNOWN_TO_ENCODER)
METHODS = ("crf", "neural")
MEASURES = ("Raw UPOS", "Raw FEATS", "Raw lemmas", "Gold-token tags")


def read_split(name: str, split: str) -> Sequence[Sentence]:
    """Of a treebank that has one small file, three fifths are train, one dev and one test."""
    if name not in UNKNOWN_TO_ENCODER:
        return tagger.read_corpus(corpora.fetch(name), split=split)
    sentences = tagger.read_corpus(corpora.fetch(DEV_FILES.name) / f"{name}.conllu.gz")
    first, stop = {"train": (0, 3), "dev": (3, 4), "test": (4, 5)}[split]
    return sentences[len(sentences) * first // 5 : len(sentences) * stop // 5]


def trained(name: str, *sources: Sequence[Sentence], **options: Any) -> tagger.Tagger:
    """Train the model of this name, unless an earlier run did."""
    path = FOLDER / f"{name}.tagger"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        tagger.train(*sources, **options).save(path)
    return tagger.load(path)


def measure(name: str, method: str, split: str) -> list[float]:
    """Return MEASURES. The tags on gold tokens are XPOS for English, and otherwise UPOS."""
    language = name.partition("_")[0]
    dictionary = language if is_recommended(language) else None
    model = trained(
        f"{name}-{method}", read_split(name, "train"), method=method, dictionary=dictionary
    )
    gold = read_split(name, split)
    raw = tagger.evaluate(model, gold, tagset="upos", raw=True).raw
    assert raw and raw.feats and raw.lemmas
    tags = tagger.evaluate(model, gold, tagset="xpos" if language == "en" else "upos").accuracy
    return [100 * share for share in (raw.tags.f1, raw.feats.f1, raw.lemmas.f1, tags)]


@click.command()
@click.argument("names", metavar="[TREEBANK]...", nargs=-1, type=click.Choice(TREEBANKS))
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)
def main(names: tuple[str, ...], split: str) -> None:
    """Score these treebanks, or all of them."""
    scores = {}
    for name in names or TREEBANKS:
        by_method = [measure(name, method, split) for method in METHODS]
        scores[name] = [score for pair in zip(*by_method, strict=True) for score in pair]
        click.echo(" ".join([name, *(f"{score:.2f}" for score in scores[name])]), err=True)
    if scores.keys() >= set(AVERAGED):
        columns = zip(*(scores[name] for name in AVERAGED), strict=True)
        scores["Mean of the first four"] = list(map(fmean, columns))
    header = [
        f"{split}, %",
        *(f"{measure}, {method}" for measure in MEASURES for method in METHODS),
    ]
    rows = [[name, *(f"{score:.2f}" for score in row)] for name, row in scores.items()]
    publish_table(FOLDER / f"accuracy-{split}.md", header, rows)


if __name__ == "__main__":
    main()
