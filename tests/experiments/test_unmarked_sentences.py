"""The table of accuracies for tokens with and without blank lines."""

import tagger
from experiments import unmarked_sentences


def test_with_blank_lines_the_score_is_that_of_evaluate(sample_model, tmp_path):
    (tmp_path / "a.tsv").write_text("The\tDET\nferry\tNOUN\nsank\tADJ\n.\tPUNCT\n\n" * 3)
    corpus = tagger.read_corpus(tmp_path / "a.tsv")
    unmarked_sentences.run([("sample", sample_model, corpus)], tmp_path)
    row = (tmp_path / "unmarked_sentences.md").read_text(encoding="utf-8").splitlines()[2]
    score = f"{100 * tagger.evaluate(sample_model, corpus, tagset='upos').accuracy:.2f}"
    assert row.replace("|", "").split() == ["sample", score, score, "+0.00"]
