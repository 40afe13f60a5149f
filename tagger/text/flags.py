"""The bits in which the passes record what they have found out about each token."""

SEALED = 1
"""It is whole by its form, and must not be cut or joined: a URL, an emoticon, an HTML tag."""
BEGINS = 2
"""It begins a paragraph, list item or heading, so a sentence must start here."""
CONTINUES = 4
"""No sentence may start here. On an aside, this means that it closes rather than opens."""
ASIDE = 8
"""It is only markup."""
CONTRACTED = 16
"""It and the token before it were written as one word: do|n't."""

NEW_LINE = 32
"""A single line break comes before it."""
FIRST = 64
"""It is the first of a sentence."""
ATTACHED = 128
"""It is a full stop that goes back to its abbreviation."""
