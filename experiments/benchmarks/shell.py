"""The whole command, start-up included: formats, workers, cold starts and peak memory."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import tagger
from experiments.benchmarks import inputs, peers
from experiments.benchmarks.tagging import MODELS, SMALL
from experiments.benchmarks.timing import Row, seconds

SENTENCE = "Book that flight."
# A child inherits its parent's peak memory, so a small go-between starts it and reports.
_MEASURE_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6)
"""


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "tagger", *map(str, arguments)]


def duration(arguments: list[str]) -> float:
    return seconds(lambda _: subprocess.run(arguments, stdout=subprocess.DEVNULL, check=True))


def megabytes(arguments: list[str]) -> float:
    return float(subprocess.check_output([sys.executable, "-c", _MEASURE_MEMORY, *arguments]))


def written(name: str, text: str) -> Path:
    inputs.WORK.mkdir(parents=True, exist_ok=True)
    (inputs.WORK / name).write_text(text, encoding="utf-8")
    return inputs.WORK / name


def rows() -> Iterator[Row]:
    text = inputs.gutenberg()
    books, spacy = written("gutenberg.txt", text), peers.spacy_on_raw_text(text)
    for method, title in MODELS.items():
        path = inputs.model_file(method)
        batch = tagger.load(path).tokenizer.split(text)
        tokens = len(batch.words)
        tsv = tokens / duration(command("tag", books, "-m", path, "--format", "tsv"))
        yield Row(f"{title} `tagger tag`, text to TSV", "Gutenberg", tsv, spacy)

    # From here on the model is the bundled one, as are `batch` and `tsv`.
    bounds = batch.offsets.tolist()
    sentences = [batch.words[start:stop] for start, stop in pairwise(bounds)]
    lines = written("lines.txt", "\n".join(map(" ".join, sentences)))
    vertical = written("vertical.txt", "\n\n".join(map("\n".join, sentences)))
    conllu = inputs.WORK / "gutenberg.conllu"
    subprocess.run(command("tag", books, "--format", "conllu", "-o", conllu), check=True)
    for source, options in (
        *((books, f"--format {name}") for name in ("slash", "conllu", "jsonl")),
        (lines, "--input lines --format tsv"),
        (lines, "--input tokens --format tsv"),
        (vertical, "--input vertical"),
        (conllu, "--input conllu"),
        *((books, f"--format tsv {more}") for more in ("--probabilities", "--nbest 5", "--jobs 2")),
    ):
        ours = tokens / duration(command("tag", source, *options.split()))
        yield Row(f"`tagger tag {options}`", "Gutenberg", ours, {"text to TSV": tsv})

    assert batch.ends is not None
    small = written("small.txt", text[: batch.ends[SMALL]])
    yield Row("`tagger tag`", "10k", duration(command("tag", small)), unit="s")
    sentence = written("sentence.txt", SENTENCE)
    program = f"import en_core_web_sm as m; m.load(exclude={peers.NOT_FOR_TAGGING})({SENTENCE!r})"

    def spacy_start() -> float:
        peers.spacy_sm()
        return duration([sys.executable, "-c", program])

    others = {"spaCy sm": peers.unless_missing(spacy_start)}
    yield Row(
        "`tagger tag`, cold start", "one sentence", duration(command("tag", sentence)), others, "s"
    )
    yield Row("`tagger --help`", "", duration(command("--help")), unit="s")

    tenth = written("tenth.txt", text[: len(text) // 10])
    for label, files in (
        ("a tenth of Gutenberg", [tenth]),
        ("Gutenberg", [books]),
        ("Gutenberg ten times", [books] * 10),
    ):
        yield Row("`tagger tag`, peak memory", label, megabytes(command("tag", *files)), unit="MB")
