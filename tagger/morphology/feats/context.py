"""The templates and limits by which context chooses FEATS. A model saves its own copy of them.

A *bundle* is one word's whole FEATS. learn/templates.py explains how templates are written. Here
the place `-2` is two words back, and `noun+1` is the first word ahead whose tag is in the class
`noun`. The attribute `fine` is the XPOS, and `suffix2` is the last two letters.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

_CLASSES = {
    "noun": ["NOUN", "PRON", "PROPN"],
    "verb": ["AUX", "VERB"],
    "adposition": ["ADP"],
    "governor": ["ADP", "AUX", "CCONJ", "PUNCT", "SCONJ", "VERB"],
}


class Context(NamedTuple):
    """The defaults were chosen on the dev splits of several treebanks."""

    classes: Mapping[str, Sequence[str]] = _CLASSES
    words: Sequence[str] = (
        *("word@-2", "word@-1", "word@+1", "word@+2", "word@governor-1"),
        *("word@-1 word@0", "word@0 word@+1", "word@-1 tag@0", "word@+1 tag@0"),
        *("word@verb-1 tag@0", "word@verb+1 tag@0", "word@noun-1 fine@0"),
        "word@governor-1 tag@-1 tag@0",
        "word@adposition-1 distance@adposition-1",
        *("suffix2@-1 tag@-1 tag@0", "suffix2@+1 tag@+1 tag@0"),
        *("tag@-1 suffix2@0 tag@0", "tag@+1 suffix2@0 tag@0"),
        *("tag@-2 tag@-1 tag@0", "tag@-1 tag@0 tag@+1", "tag@0 tag@+1 tag@+2"),
        *("fine@-1 fine@0", "fine@0 fine@+1"),
        "tag@governor-1 tag@0 tag@governor+1",
    )
    """The templates of the words and tags around a word."""
    bundles: Sequence[str] = (
        *("bundle@-1 tag@-1 tag@0", "bundle@+1 tag@+1 tag@0"),
        *("bundle@noun-1 tag@0", "bundle@noun+1 tag@0"),
        *("bundle@verb-1 tag@0", "bundle@verb+1 tag@0"),
    )
    """The templates of the bundles that other words have so far."""
    links: Sequence[Sequence[str]] = (
        ("tag@-1 tag@0", "tag@-1 tag@0 tag@+1"),
        ("tag@+1 tag@0", "tag@+1 tag@0 tag@-1"),
        ("tag@-2 tag@0", "tag@-2 tag@0 tag@-1"),
        ("tag@+2 tag@0", "tag@+2 tag@0 tag@+1"),
        ("tag@noun-1 tag@0", "tag@noun-1 tag@0 distance@noun-1 tag@-1"),
        ("tag@noun+1 tag@0", "tag@noun+1 tag@0 distance@noun+1 tag@+1"),
        ("tag@verb-1 tag@0", "tag@verb-1 tag@0 distance@verb-1 tag@-1"),
        ("tag@verb+1 tag@0", "tag@verb+1 tag@0 distance@verb+1 tag@+1"),
        ("tag@adposition-1 tag@0", "tag@adposition-1 tag@0 distance@adposition-1 tag@-1"),
    )
    """A link is a group of templates that leads to a word to agree with, which is at the first
    place that they name. Their weights score agreement in each feature, such as Case."""
    reach: int = 15
    """A place is at most this many words away."""
    candidates: int = 15
    """Context chooses among at most this many bundles."""
    beam: float = 7.0
    """A bundle is a candidate if the word by itself scores it within this much of the best."""
    lead: float = 5.0
    """The best bundle is the only candidate if it is this far ahead of the next."""
    sure: float = 0.99
    """A word is settled once its best bundle has this probability."""
    passes: int = 2
    """Agreement takes this many passes over a sentence, backwards and forwards in turn."""
