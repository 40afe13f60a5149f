"""What UPOS accuracy is lost if tokens come one on a line, with no blank line after a sentence.

Run: python -m experiments.unmarked_sentences [--split dev] [TREEBANK]...
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click

import corpora
import tagger
from experiments.accuracy import OUT, publish_table
from tagger import cli
from tagger.document import JOINER
from tagger.progress import progress
from tagger.sentences import Corpus, Sentence

TREEBANKS = ("en_ewt", "fr_sequoia", "tr_imst", "af_afribooms", "cy_ccg", "cs_cltt", "vi_vtb")


def treebanks(names: Iterable[str], split: str) -> Iterator[tuple[str, tagger.Tagger, Corpus]]:
    """Yield each treebank's name, its model and the split to score. English has the bundled one."""
    for name in names:
        folder = corpora.fetch(name)
        if name == "en_ewt":
            model = tagger.load()
        else:
            train = tagger.read_corpus(folder, tagset="upos", split="train")
            model = tagger.train(train, method="crf")
        yield name, model, tagger.read_corpus(folder, tagset="upos", split=split)


def run(splits: Iterable[tuple[str, tagger.Tagger, Corpus]], out: Path = OUT) -> None:
    rows = []
    for name, model, corpus in progress(splits, "Scoring", "treebank"):
        sentences = list(map(_tokens, corpus))
        marked, unmarked = (_accuracy(model, sentences, end) for end in ("\n", ""))
        rows.append([name, f"{marked:.2f}", f"{unmarked:.2f}", f"{unmarked - marked:+.2f}"])
    header = ["UPOS accuracy, %", "With blank lines", "Without", "Change"]
    publish_table(out / "unmarked_sentences.md", header, rows)


def _tokens(sentence: Sentence) -> list[tuple[str, str]]:
    """Return each token with its tag. A multiword token has its words' tags, joined."""
    pairs = list(sentence)
    for first, stop, form in reversed(sentence.multiwords):
        pairs[first:stop] = [(form, JOINER.join(tag for _, tag in pairs[first:stop]))]
    return pairs


def _accuracy(model: tagger.Tagger, sentences: list[list[tuple[str, str]]], end: str) -> float:
    """Tag a vertical file that has `end` after each sentence, and return the percentage right."""
    text = "".join("".join(f"{form}\n" for form, _ in pairs) + end for pairs in sentences)
    with TemporaryDirectory() as folder:
        given, tagged, saved = (Path(folder, name) for name in ("a.vert", "a.tsv", "a.tagger"))
        given.write_text(text, encoding="utf-8")
        model.save(saved)
        command = ["tag", given, "-m", saved, "--tagset", "upos", "-o", tagged]
        cli.main(list(map(str, command)), standalone_mode=False)
        lines = tagged.read_text(encoding="utf-8").split("\n")
    predicted = [line.split("\t")[1] for line in lines if "\t" in line]
    gold = [tag for pairs in sentences for _, tag in pairs]
    return 100 * fmean(ours == theirs for ours, theirs in zip(predicted, gold, strict=True))


@click.command()
@click.argument("names", nargs=-1, metavar="[TREEBANK]...")
@click.option("--split", default="test", show_default=True)
def main(names: tuple[str, ...], split: str) -> None:
    """Score some treebanks, or else all seven."""
    run(treebanks(names or TREEBANKS, split))


if __name__ == "__main__":
    main()
