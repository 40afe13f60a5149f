"""The feature templates that new classifiers are trained with. A saved classifier holds its own.

A template joins up to three attributes, which atoms.pxd and multiwords.py describe. A place lies
just before an atom, so "key-1 key" is the atoms on its two sides. All were chosen on dev splits.
"""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(
        template.strip() for template in text.replace("\n", ",").split(",") if template.strip()
    )


SENTENCE_TEMPLATES = _listed("""
    rule, sentence_kind, sentence_kind shape-2, sentence_kind shape+1
    key-1 rule, key-2 rule, key rule, key+1, key-1 shape, key shape shape-1
    key-2 key-1, key-1 key, key key+1, key-3 key-2 key-1, key key+1 key+2
    shape-3 shape-2 shape-1, shape shape+1 shape+2
    size-2 shape-2 sentence_kind, size-2 ends_count-2 sentence_kind, ending-2 key-1, ending-1 rule
    ends_tag-2 sentence_kind, ends_tag-1 sentence_kind, ends-1 sentence_kind
    begins_casing shape, begins_casing sentence_kind, begins_tag sentence_kind
    begins_casing ends_count-2 sentence_kind, ends_tag-1 begins_tag shape
    begins_casing+1 shape+1 sentence_kind
    key-1 begins_casing, ends_tag-1 key, ends_tag-1 begins_casing shape, ends_tag-2 ends_tag-1 shape
    begins_tag begins_tag+1 sentence_kind, ending-1 shape, since begins_casing shape
    since sentence_kind, opener sentence_kind, depth sentence_kind
""")

WORD_TEMPLATES = _listed("""
    word_kind, key-2, key-1 space, key space, key+1
    key-2 key-1, key-1 key, key key+1, key-2 key
    shape-2 shape-1 shape, shape-1 shape shape+1, shape-1 key, key-1 shape
    word_kind shape+1 space+1, word_kind size-1 size, echo
    ends-1 begins across, ends-2 begins-1 across-1, ends begins+1 across+1, across word_kind
    ends_tag-1 ends-1, begins_tag begins, ends_tag-1 begins_tag across, across_tag across
    key-1 ends-1, key begins, key-1 begins, key ends-1
    ends_tag-2 ends-2 across-1, begins_tag+1 begins+1 across+1
    ends_count-1 size-1 word_kind
""")

MULTIWORD_TEMPLATES = _listed("""
    prefix, suffix, prefix suffix, support stem_count, seen whole split, key prefix suffix, stem
    stem_count whole size, stem_casing shape, stem_tag, tag seen
    prefix stem_tag, suffix stem_tag, prefix stem_count, suffix stem_count, prefix size, suffix size
    prefix first1, prefix first2, prefix last1, prefix last2, prefix first1 size
    suffix last1, suffix last2, suffix last3, suffix last4, last2, last3, suffix shape
    suffix root_tag, root_tag root_rest, suffix whole split, prefix whole split
    prefix suffix previous, prefix suffix previous_tag, prefix suffix next, prefix suffix next_tag
    key previous_tag earlier_tag, key previous_tag next_tag, previous_tag stem_tag
    suffix_tag after1 stem_tag, suffix_tag after1 last2, suffix_tag after1 last3, stem after1
    suffix_tag after1 next_tag, suffix_tag next, suffix stem_tag next_tag
""")

DICTIONARY_TEMPLATES = _listed("""
    token_entry stem_entry same_lemma, token_entry same_lemma whole, stem_entry stem_count
    prefix stem_entry token_entry, suffix stem_entry token_entry
    prefix same_lemma, suffix same_lemma
""")
