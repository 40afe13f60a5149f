import numpy as np
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from experiments.applications import genes


@pytest.fixture
def genome(tmp_path):
    """A made-up genome, written in both formats, and the BED lines of its genes."""
    generator = np.random.default_rng(0)
    record, lines = SeqRecord(Seq(""), "made", annotations={"molecule_type": "DNA"}), []
    for sign in "+-" * 10:
        record.seq += "".join(generator.choice(list("AT"), 40))
        gene = Seq("ATG" + "".join(generator.choice(["GCC", "GAG", "CTG"], 30)) + "TGA")
        place = SimpleLocation(len(record), len(record) + len(gene), int(f"{sign}1"))
        record.seq += gene if sign == "+" else gene.reverse_complement()
        record.features.append(SeqFeature(place, "CDS"))
        lines.append(f"made\t{int(place.start)}\t{int(place.end)}\tCDS\t0\t{sign}")
    SeqIO.write(record, tmp_path / "made.gb", "genbank")
    (tmp_path / "made.fa").write_text(f">made\n{record.seq.lower()}\n")
    return lines


def test_finds_genes_to_the_base_on_both_strands(run, tmp_path, genome):
    run(genes, "made.gb", "--annotate", "made.fa")
    assert (tmp_path / "out/genes.bed").read_text().splitlines() == genome
    assert "100.0%" in run(genes, "made.gb", "-o", "half.bed")
    assert (tmp_path / "half.bed").read_text().splitlines() == genome[10:]


def test_an_unknown_base_does_not_break_a_gene(run, tmp_path, genome):
    text = (tmp_path / "made.fa").read_text()
    (tmp_path / "made.fa").write_text(text[:90] + "N" + text[91:])
    run(genes, "made.gb", "--annotate", "made.fa")
    assert (tmp_path / "out/genes.bed").read_text().splitlines() == genome


def test_formats_the_wrong_way_round(run, genome):
    assert "made.fa has no genbank record" in run(genes, "made.fa", status=1)
    assert "made.gb" in run(genes, "made.gb", "--annotate", "made.gb", status=1)


def test_beats_the_majority_class_on_a_real_genome(need_data):
    [chloroplast] = genes.read(need_data("NC_000932"), "genbank")
    training, test = chloroplast.halves()
    accuracy, majority = genes.accuracies([genes.GeneFinder([training]).annotate(test)], [test])
    assert accuracy > majority + 0.2
