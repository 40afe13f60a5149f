"""What a model learns from beside its treebank: dictionaries, lexicons and corrections."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

import tagger
from experiments.benchmarks import commands, inputs
from experiments.benchmarks.inputs import SMALL, WORK, written
from experiments.benchmarks.languages import FRENCH, SENTENCE, annotated, words_per_second
from experiments.benchmarks.timing import AtLeast, AtMost, Row, scaled, seconds
from tagger.models.loading import BUNDLED

LARGEST_DICTIONARY = "pl"  # Its size is what is timed, so it need not be of the model's language.
LEXICON_ENTRIES = 500_000
CORRECTED_SENTENCES = 300
EVERY_COLUMN = annotated("feats", "lemma")


def rows() -> Iterator[Row]:
    yield from _dictionaries()
    yield from _lexicons()
    yield from _continuing()


def _dictionaries() -> Iterator[Row]:
    models, usages = {}, {}
    for code in (None, "fr", LARGEST_DICTIONARY):
        models[code] = WORK / f"french-{code}.tagger"
        options = ["--method", "crf", "-o", models[code], *["--dictionary", code] * bool(code)]
        usages[code] = commands.python_once(
            "-m", "tagger", "train", inputs.conllu(FRENCH), *options
        )
    plain, largest = models[None], models[LARGEST_DICTIONARY]
    sentence = written("sentence.txt", SENTENCE)
    starts = [commands.tagger("tag", sentence, "-m", one).seconds for one in (plain, largest)]
    sizes = [one.stat().st_size / 1e6 for one in (plain, largest)]
    times, peaks = zip(usages[None], usages[LARGEST_DICTIONARY], strict=True)
    for name, (without, within), unit, most in (
        ("training", times, "s", 20),
        ("training's peak memory", peaks, "MB", 1000),
        ("the model's file", sizes, "MB", 25),
        ("a cold start", starts, "s", 0.1),
    ):
        job = f"What the largest dictionary adds to {name}"
        yield Row(job, "French train", within - without, {}, unit, AtMost(most))

    text = " ".join(inputs.unseen(FRENCH))
    for label, texts, target in (
        ("dev and test, 20k", [text], None),
        ("dev and test, 50 times", [text] * scaled(50), AtLeast(0.9)),
    ):
        without, within = (words_per_second(EVERY_COLUMN, models[c], texts) for c in (None, "fr"))
        job = "French with its dictionary, every column"
        yield Row(job, label, within, {"no dictionary": without}, target=target)


def _lexicons() -> Iterator[Row]:
    """A tenth of the text's word types are in the lexicon, and the other entries are invented."""
    text = inputs.gutenberg()
    types = sorted(set(filter(str.isalpha, text.split())))[::10]
    forms = islice(chain(types, (f"entry{number}" for number in count())), scaled(LEXICON_ENTRIES))
    lines = (f"{form}\t{form.lower()}\tNOUN\n" for form in forms)
    path = written("lexicon.tsv", "form\tlemma\tupos\n" + "".join(lines))
    name = f"a lexicon of {scaled(LEXICON_ENTRIES):,} entries"

    model = tagger.load(BUNDLED)
    reading = seconds(lambda _: model.with_lexicon(tagger.read_lexicon(path, model.tags())))
    yield Row(f"Reading {name}", "", reading, unit="s")
    listed = WORK / "listed.tagger"
    model.with_lexicon(tagger.read_lexicon(path, model.tags())).save(listed)
    pieces = inputs.gutenberg_pieces()
    for label, texts, target in (
        ("10k", [text[: SMALL * 5]], None),
        ("Gutenberg", pieces, AtLeast(0.8)),
    ):
        without, within = (words_per_second(EVERY_COLUMN, one, texts) for one in (BUNDLED, listed))
        yield Row(f"Every column with {name}", label, within, {"none": without}, target=target)
    tag = partial(commands.tagger, "tag", written("input.txt", text), "--format", "conllu")
    without, within = tag().seconds, tag("--lexicon", path).seconds
    yield Row(f"`tagger tag --lexicon`, with {name}", "Gutenberg", within, {"none": without}, "s")


def _continuing() -> Iterator[Row]:
    for corpus, model in ((FRENCH, WORK / "french-fr.tagger"), ("en_ewt", BUNDLED)):
        sentences = inputs.conllu(corpus, "test").read_text(encoding="utf-8").split("\n\n")
        for size in (10, CORRECTED_SENTENCES):
            path = written("corrected.conllu", "\n\n".join(sentences[:size]) + "\n\n")
            job = f"`tagger train --init`, {'bundled' if model == BUNDLED else 'French'}"
            yield Row(job, f"{size} sentences", _continued(path, model), {}, "s", AtMost(3))


def _continued(corpus: Path, model: Path) -> float:
    return commands.tagger("train", corpus, "--init", model, "-o", WORK / "next.tagger").seconds
