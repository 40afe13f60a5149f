"""Gene finding: which bases code for protein, and on which strand.

Each strand has nine states: the three positions of a start codon, an inner codon and a stop
codon. One more state is non-coding. Each base is predicted from the few before it, so the genetic
code, with its stop codons, is learned from the genome at hand.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from Bio import SeqIO
from numpy.typing import NDArray

import corpora
import tagger
from experiments.applications.command import INPUT_FILE, OUT, OUTPUT_FILE, Application

GENOMES = ["NC_000932", "NZ_CP001668"]
# Chosen by training on the first quarter of each genome and scoring the second.
CONTEXT = 2  # earlier bases that each base depends on
ALPHA = 0.1

NON_CODING, START, INNER, STOP, PER_STRAND = 0, 1, 4, 7, 9
STRANDS = np.array(["."] + ["+"] * PER_STRAND + ["-"] * PER_STRAND)
OTHER_STRAND = np.array([NON_CODING, *np.roll(range(1, len(STRANDS)), PER_STRAND)])
UNKNOWN_BASE = 4
KNOWN_WORDS = 4 ** (CONTEXT + 1)

Array = NDArray[Any]


class Stretch(NamedTuple):
    """Part of a chromosome."""

    name: str
    start: int
    bases: Array
    """A, C, G and T as 0 to 3, so that a base and its complement add up to 3."""
    states: Array

    def halves(self) -> tuple["Stretch", "Stretch"]:
        cut = len(self.bases) // 2
        return (
            Stretch(self.name, self.start, self.bases[:cut], self.states[:cut]),
            Stretch(self.name, self.start + cut, self.bases[cut:], self.states[cut:]),
        )

    def mirrored(self) -> "Stretch":
        """The same stretch, read along the other strand."""
        bases = np.where(self.bases == UNKNOWN_BASE, UNKNOWN_BASE, 3 - self.bases)
        return self._replace(bases=bases[::-1], states=OTHER_STRAND[self.states[::-1]])


def read(path: Path, form: str) -> list[Stretch]:
    """Read GenBank or FASTA records. Where genes overlap, the later one wins."""
    numbers = np.full(256, UNKNOWN_BASE)
    numbers[list(b"ACGTU")] = 0, 1, 2, 3, 3
    try:
        with path.open(encoding="utf-8-sig") as text:
            records = [(one, bytes(one.seq.upper())) for one in SeqIO.parse(text, form)]
    except ValueError as error:
        reason = str(error).partition("\n")[0]
        raise tagger.InputError(f"{path} is not {form} with bases: {reason}") from None
    stretches = []
    for record, letters in records:
        states = np.full(len(letters), NON_CODING)
        for feature in record.features:
            if feature.type == "CDS" and feature.location and "pseudo" not in feature.qualifiers:
                parts = feature.location.parts
                reverse = np.repeat([part.strand == -1 for part in parts], list(map(len, parts)))
                place = np.arange(len(reverse))
                codon = np.select([place < 3, place >= len(place) - 3], [START, STOP], INNER)
                phase = (place + 1 - int(feature.qualifiers.get("codon_start", [1])[0])) % 3
                states[list(feature.location)] = codon + phase + PER_STRAND * reverse
        if letters:
            stretches.append(Stretch(record.id, 0, numbers[np.frombuffer(letters, "u1")], states))
    if not stretches:
        raise tagger.InputError(f"{path} has no {form} record. Give a file in that format.")
    return stretches


def words(bases: Array) -> Array:
    """Number each base together with its context. Those with an unknown base share one number."""
    padded = np.pad(bases, (CONTEXT, 0), constant_values=UNKNOWN_BASE)
    windows = np.lib.stride_tricks.sliding_window_view(padded, CONTEXT + 1)
    known = (windows != UNKNOWN_BASE).all(axis=1)
    return np.asarray(np.where(known, windows @ 4 ** np.arange(CONTEXT, -1, -1), KNOWN_WORDS))


class GeneFinder:
    """An HMM counted from both strands of annotated stretches."""

    def __init__(self, stretches: Sequence[Stretch]) -> None:
        if not any(stretch.states.any() for stretch in stretches):
            raise tagger.InputError("there is no CDS to learn from. Give an annotated genome.")
        both = [*stretches, *(stretch.mirrored() for stretch in stretches)]
        data = [words(one.bases) for one in both], [one.states for one in both]
        sizes: dict[str, Any] = {"states": len(STRANDS), "symbols": KNOWN_WORDS + 1}
        # Unsmoothed transitions keep a gene in its reading frame.
        transitions = tagger.HMM.from_labelled(*data, alpha=0, **sizes).transitions
        visits = np.bincount(np.concatenate(data[1]), minlength=len(STRANDS))
        self.hmm = tagger.HMM(visits / visits.sum(), transitions)  # a stretch may begin anywhere

        smoothed = tagger.HMM.from_labelled(*data, alpha=ALPHA, **sizes)
        joint = smoothed.emission_scores(range(KNOWN_WORDS)).reshape(-1, 4, len(STRANDS))
        given_context = joint - np.logaddexp.reduce(joint, axis=1, keepdims=True)
        self.scores = np.vstack([*given_context, np.zeros(len(STRANDS))])

    def annotate(self, stretch: Stretch) -> Stretch:
        return stretch._replace(states=self.hmm.decode(self.scores[words(stretch.bases)]).states)


def bed_lines(stretch: Stretch) -> Iterator[str]:
    """A line for each gene. One ends where the strand changes or the next gene begins."""
    strands = STRANDS[stretch.states]
    begins = np.isin(stretch.states[1:], [START, PER_STRAND + STOP + 2])
    cuts = np.flatnonzero((strands[1:] != strands[:-1]) | begins) + 1
    for first, stop in pairwise([0, *cuts, len(strands)]):
        if strands[first] != ".":
            place = f"{stretch.name}\t{stretch.start + first}\t{stretch.start + stop}"
            yield f"{place}\tCDS\t0\t{strands[first]}\n"


def accuracies(guesses: Sequence[Stretch], truths: Sequence[Stretch]) -> tuple[float, float]:
    """The share of bases classed right as +, - or non-coding, and that of the commonest class."""
    guess, truth = (STRANDS[np.hstack([one.states for one in each])] for each in (guesses, truths))
    return float(np.mean(guess == truth)), max(float(np.mean(truth == kind)) for kind in ".+-")


@click.command(cls=Application)
@click.argument("genomes", nargs=-1, type=INPUT_FILE)
@click.option("--annotate", type=INPUT_FILE, help="Learn from all of GENOMES; annotate this FASTA.")
@click.option("-o", "--output", type=OUTPUT_FILE, default=OUT / "genes.bed", show_default=True)
def main(genomes: tuple[Path, ...], annotate: Path | None, output: Path) -> None:
    """Train on the first half of each of GENOMES, in GenBank format, and score the second."""
    known = {path: read(path, "genbank") for path in genomes or map(corpora.fetch, GENOMES)}
    found: list[Stretch] = []
    if annotate:
        finder = GeneFinder([stretch for genome in known.values() for stretch in genome])
        found += map(finder.annotate, read(annotate, "fasta"))
    else:
        click.echo(f"{'Bases right':20}{'HMM':>8}{'majority class':>16}")
        for path, genome in known.items():
            training, test = zip(*(stretch.halves() for stretch in genome), strict=True)
            guesses = list(map(GeneFinder(training).annotate, test))
            accuracy, majority = accuracies(guesses, test)
            click.echo(f"{path.stem:20}{accuracy:8.1%}{majority:16.1%}")
            found += guesses
    lines = [line for stretch in found for line in bed_lines(stretch)]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(lines), "utf-8")
    click.echo(f"Wrote {len(lines)} coding regions to {output}")


if __name__ == "__main__":
    main()
