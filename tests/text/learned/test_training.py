"""What training makes of real treebanks, pinned so that no constant can change unnoticed.

After a deliberate change, run `python -m experiments.catalogue` to see that it helps, and pin anew.
"""

import pytest


def summary(tokenizer):
    """Count the kinds of place, the features, the affixes' support and the conventions' lists."""
    conventions, (_, boundaries, multiwords) = tokenizer.conventions, tokenizer.corrections
    classifiers = [boundaries.sentences, boundaries.words]
    sizes = [
        boundaries.unspaced.count,
        boundaries.sentence_kinds.count,
        boundaries.word_kinds.count,
    ]
    if multiwords:
        affixes = multiwords.prefixes.affixes + multiwords.suffixes.affixes
        sizes += [multiwords.sure.count, sum(affix.support for affix in affixes)]
        classifiers.append(multiwords.classifier)
    sizes += [len(classifier.weights) for classifier in classifiers]
    sizes += [len(conventions.clitics), len(conventions.openers)]
    switches = [name for name in ("dotted_ordinals", "elides") if getattr(conventions, name)]
    return " ".join([*map(str, sizes), *sorted(boundaries.stops.allowed), *switches])


PINNED = {
    "ta_ttb": "0 0 5 23 720 0 442 8241 0 0 clipped speech_tag",
    "ja_gsd": "0 0 20 0 511 0 26630 0 0 1 clipped speech_tag",
    "cs_cac": "0 0 0 0 514 0 0 0 0 218 clipped speech_tag",
    "de_gsd": "0 16 6 1 516 11370 1014 1213 1 294 clipped ordinal speech_tag dotted_ordinals",
    "he_htb": "0 0 5 1 814 0 918 76618 0 0 clipped speech_tag",
    "cs_cltt": "0 10 16 1 514 2930 2001 0 0 99 clipped ordinal speech_tag",
    "fr_sequoia": "0 30 19 1 516 16570 3041 2389 24 300 clipped speech_tag elides",
}


@pytest.mark.parametrize("name", PINNED)
def test_training_is_as_pinned(treebank, name):
    assert summary(treebank(name)) == PINNED[name]
