"""The table of scores from raw text."""

import tagger
from experiments import raw_text


def test_published_figures_are_marked_and_means_cover_what_all_have(sample_corpus, tmp_path):
    splits = sample_corpus[::2], sample_corpus[1::2]
    raw_text.run([("French Sequoia", *splits), ("Vietnamese VTB", *splits)], tmp_path)
    lines = (tmp_path / "raw_text.md").read_text(encoding="utf-8").splitlines()[2:]
    rows = [[cell.strip() for cell in line.split("|")[2:-1]] for line in lines]
    model = tagger.train(splits[0], method="crf")
    upos = tagger.evaluate(model, splits[1], tagset="upos", raw=True).raw.tags.f1
    assert (rows[0][0], rows[0][3]) == ("CRF", f"{100 * upos:.2f}")
    assert rows[-2][:4] == ["UDPipe 1, published for UD 2.5", "92.25", "90.50", "86.25"]
    assert rows[-2][5] in ("", "96.90")  # Vietnamese has no lemmas to count
