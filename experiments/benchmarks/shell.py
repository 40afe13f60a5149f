"""The whole command on English, start-up included: inputs, outputs, workers and peak memory."""

import csv
import io
import json
import re
import shutil
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

import tagger
from experiments.benchmarks import commands, inputs, peers
from experiments.benchmarks.inputs import SMALL, WORK, written
from experiments.benchmarks.timing import AtLeast, AtMost, Growth, Row, Usage, settings
from experiments.peers import NOT_FOR_TAGGING, spacy_sm
from tagger.models.loading import BUNDLED

SENTENCE = "Book that flight."
CHARACTERS_PER_TOKEN = 4.6  # in Gutenberg
FILE_CHARACTERS = 50_000  # in each file of a folder
PLAIN = "text to TSV"
HALF_OF_PLAIN = AtLeast(0.5)

Maker = Callable[[str], Path]  # saves a text as one kind of input


def as_text(text: str) -> Path:
    return written("input.txt", text)


def as_xml(text: str) -> Path:
    """TEI, with an inline element in each paragraph."""
    paragraphs = (escape(paragraph).partition(" ") for paragraph in text.split("\n\n"))
    body = "".join(f"<p><hi>{word}</hi> {rest}</p>\n" for word, _, rest in paragraphs)
    return written("input.xml", f"<TEI><text><body>\n{body}</body></text></TEI>\n")


def as_csv(text: str) -> Path:
    table = io.StringIO()
    csv.writer(table).writerows([("id", "text"), *enumerate(lines_of(text))])
    return written("input.csv", table.getvalue())


def as_jsonl(text: str) -> Path:
    records = (json.dumps({"id": key, "text": line}) for key, line in enumerate(lines_of(text)))
    return written("input.jsonl", "".join(f"{record}\n" for record in records))


def as_folder(text: str) -> Path:
    shutil.rmtree(WORK / "input", ignore_errors=True)
    for start in range(0, len(text), FILE_CHARACTERS):
        written(f"input/{start}.txt", text[start : start + FILE_CHARACTERS])
    return WORK / "input"


def lines_of(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


# The options, with the input that they need. Each is timed at four sizes.
STREAMS: dict[str, Maker] = {
    "--format tsv --columns form,xpos,lemma": as_text,
    "--input xml --format vrt": as_xml,
    "--input csv --field text --format csv": as_csv,
    "--input jsonl --field text --format jsonl": as_jsonl,
    "--format tsv --output-dir DIR": as_folder,
}


def rows() -> Iterator[Row | Growth]:
    text = inputs.gutenberg()
    tokens, spacy = inputs.count_words(BUNDLED, text), peers.spacy_on_raw_text(text)

    plain = _growth("--format tsv", as_text, text)
    tsv = tokens / plain.whole.seconds
    yield Row(f"English {PLAIN}", "Gutenberg", tsv, spacy, target=AtLeast(160), headline=True)
    yield plain
    if settings.against:
        other = commands.tagger("tag", as_text(text), "--format", "tsv", checkout=settings.against)
        others = {"the other version": tokens / other.seconds}
        yield Row(f"English {PLAIN}", "Gutenberg", tsv, others, target=AtLeast(0.95))
    full = _growth("--format conllu", as_text, text)
    job, rate = "English text to CoNLL-U, with lemmas and FEATS", tokens / full.whole.seconds
    yield Row(job, "Gutenberg", rate, spacy, target=AtLeast(85), headline=True)
    yield full
    yield from _start_and_memory(text)
    in_place = _growth("--format xml", as_xml, text)
    others = {"text to CoNLL-U": rate}
    yield Row(
        in_place.job, "Gutenberg", tokens / in_place.whole.seconds, others, target=AtLeast(0.5)
    )
    yield in_place
    yield from _workers(text, tokens)
    yield from _keeping(text)

    for method in ("hmm", "crf"):
        usage = _tag(as_text(text), "--format tsv", "-m", inputs.model_file(method))
        job = f"{method.upper()}, {PLAIN}"
        yield Row(job, "Gutenberg", tokens / usage.seconds, spacy, target=AtLeast(3))
    for options, make in STREAMS.items():
        growth = _growth(options, make, text)
        rate = tokens / growth.whole.seconds
        yield Row(growth.job, "Gutenberg", rate, {PLAIN: tsv}, target=HALF_OF_PLAIN)
        yield growth
    for source, options in _other_cases(text):
        rate = tokens / _tag(source, options).seconds
        yield Row(f"`tagger tag {options}`", "Gutenberg", rate, {PLAIN: tsv})


def _tag(source: Path, options: str, *more: object) -> Usage:
    arguments = [WORK / "output" if option == "DIR" else option for option in options.split()]
    return commands.tagger("tag", source, *arguments, *more)


def _growth(options: str, make: Maker, text: str) -> Growth:
    parts = text[: len(text) // 10], text, SENTENCE, text[: int(SMALL * CHARACTERS_PER_TOKEN)]
    usages = (_tag(make(part), options) for part in parts)
    return Growth(f"`tagger tag {options}`", "Gutenberg", *usages)


def _start_and_memory(text: str) -> Iterator[Row]:
    def spacy_start() -> float:
        spacy_sm()
        # spaCy imports torch wherever it finds it, which would flatter us.
        program = "import sys; sys.modules['torch'] = None; import en_core_web_sm as m; "
        program += f"m.load(exclude={NOT_FOR_TAGGING})({SENTENCE!r})"
        return commands.python("-c", program).seconds

    start, spacy = _tag(as_text(SENTENCE), ""), {"spaCy sm": peers.unless_missing(spacy_start)}
    yield Row("Cold start", "one sentence", start.seconds, spacy, "s", AtLeast(6), headline=True)
    yield Row("Peak memory", "one sentence", start.megabytes, {}, "MB", AtMost(120))
    peak = commands.tagger("tag", *[as_text(text)] * 10).megabytes
    yield Row("Peak memory", "Gutenberg ten times", peak, {}, "MB", headline=True)
    yield Row("The bundled model's file", "", BUNDLED.stat().st_size / 1e6, {}, "MB", AtMost(20))
    yield Row("`tagger --help`", "", commands.tagger("--help").seconds, unit="s")


def _workers(text: str, tokens: int) -> Iterator[Row]:
    for label, copies in (("Gutenberg", 1), ("Gutenberg ten times", 10)):
        books = [as_text(text)] * copies
        one, two = (
            tokens * copies / commands.tagger("tag", *books, "--format", "tsv", "--jobs", n).seconds
            for n in (1, 2)
        )
        job = "`tagger tag --format tsv --jobs 2`"
        yield Row(job, label, two, {"one job": one}, target=AtLeast(1.8))


def _keeping(text: str) -> Iterator[Row]:
    """Time `--keep` on our own output, in which every other word has lost its values."""
    gaps = {
        "conllu": (r"(?m)^(\d*[02468]\t[^\t]*)(?:\t[^\t]*){4}", r"\1\t_\t_\t_\t_"),
        "csv": (r'(?m)^(.*\n\d+,\w+)(?:,[^,"\n]*){4}', r"\1,,,,"),
        "jsonl": (r'(?:,"(?:tag|lemma|upos|xpos|feats)":"[^"]*")+(},[^}]*})', r"\1"),
    }
    small, large = text[: int(SMALL * CHARACTERS_PER_TOKEN)], text[: len(text) // 10]
    for label, part in (("10k", small), ("a tenth of Gutenberg", large)):
        tokens = inputs.count_words(BUNDLED, part)
        for name, (values, gap) in gaps.items():
            path = WORK / f"tagged.{name}"
            columns = ["--columns", "form,lemma,upos,xpos,feats"]
            plain = commands.tagger("tag", as_text(part), *columns, "-o", path).seconds
            written(path.name, re.sub(values, gap, path.read_text(encoding="utf-8")))
            others = {"the text to that format": tokens / plain}
            rate = tokens / _tag(path, "--keep").seconds
            yield Row(f"`tagger tag --keep --input {name}`", label, rate, others)


def _other_cases(text: str) -> Iterator[tuple[Path, str]]:
    books, cut = as_text(text), tagger.load().tokenizer.split(text)
    words = ["".join(word.split()) for word in cut.words]
    sentences = [words[start:stop] for start, stop in pairwise(cut.offsets.tolist())]
    lines = written("lines.txt", "\n".join(map(" ".join, sentences)))
    conllu = WORK / "gutenberg.conllu"
    commands.python_once("-m", "tagger", "tag", books, "--format", "conllu", "-o", conllu)
    for name in ("slash", "jsonl", "vrt", "csv"):
        yield books, f"--format {name}"
    yield lines, "--input lines --format tsv"
    yield lines, "--input tokens --format tsv"
    yield written("vertical.txt", "\n\n".join(map("\n".join, sentences))), "--input vertical"
    yield conllu, "--input conllu"
    yield conllu, "--input conllu --columns upos,xpos"
    yield written("unbroken.txt", "\n".join(words)), "--input vertical --columns form,tag"
    yield books, "--review 100 --format csv"
    for more in ("--probabilities", "--nbest 5"):
        yield books, f"--format tsv {more}"
