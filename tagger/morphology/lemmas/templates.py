"""The features by which candidate lemmas are ranked. ranking.pxd explains each attribute.

A template's number keeps its features apart from the others. Saved weights depend on all this, so
new templates need a list of their own, which only models that were trained with it use.
"""

TEMPLATES = (
    # The edit, with the word's labels and the letters around the cut.
    *((20, "edit"), (21, "tag edit"), (22, "fine edit"), (23, "label edit")),
    *((24, "tag shape edit"), (25, "label cut_length"), (26, "tag shape is_cut")),
    *((27, "edit tag stem_end"), (28, "edit stem_end"), (29, "added tag depth cut_start")),
    *((30, "added tag near_stem_end cut_pair"), (31, "added tag after_double")),
    *((32, "value edit"), (33, "value cut_length"), (34, "value change")),
    *((35, "tag change"), (36, "fine change"), (37, "edit change")),
    *((38, "after_change change"), (39, "shape change"), (40, "fine looked_up")),
    # How much the result looks like a lemma.
    *((1, "tag ending"), (14, "ending_length ending_count"), (2, "tag length")),
    # How well it is known.
    *((3, "tagged_count"), (4, "tag tagged_count short_length"), (5, "count short_length")),
    *((6, "fine origin known_as"), (7, "tag is_listed short_length"), (8, "is_listed has_tag")),
    *((9, "tag origin is_form"), (13, "last_part")),
    *((15, "fine irregular"), (16, "value irregular")),
    *((10, "likeness"), (11, "tag origin likeness"), (12, "fine is_edited likeness")),
    # Its case.
    *((50, "casing bias"), (51, "casing tag"), (52, "casing label")),
    *((53, "casing tag short_length"), (54, "casing tag last_pair"), (59, "casing tag is_word")),
    *((55, "casing tag cased_count"), (56, "cased_count")),
    *((57, "cased_likeness"), (58, "casing tag cased_likeness")),
)

DICTIONARY_TEMPLATES = (
    *((60, "suggested"), (61, "tag suggested"), (62, "tag entry_edit edit")),
    *((63, "fine entry_tags"), (64, "tag origin is_real"), (65, "edit is_real")),
    *((66, "tag paradigm_size"), (67, "tag paradigm_edit")),
    *((68, "casing cased_suggestion"), (69, "casing tag cased_suggestion")),
)
"""A model that has a dictionary has these too. They were chosen on the catalogue's dev splits."""
