# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
"""Kernel: feature templates, from their written form to the keys of their features.

A template names up to four *parts*, with spaces between them. A part is an attribute at a place:

    word@-1 suffix3@0    the word before, together with this word's last three letters
    word@verb-before     the same attribute at a place that has a name
    word-1 suffix3       a short form of the first: a place is 0 unless it is given

The caller says which attributes there are and what each place means. Each different part is an
*input*. For each example, such as a word to tag, the caller finds the value of every input. Each
template then makes one feature, whose key (its 64-bit hash) is

    the template's constant + the sum over its parts of (the part's value × its multiplier)
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key
from cython.cimports.tagger.learn.templates import MOST_PARTS, MOST_TEMPLATES, Template

Index = cython.typedef(cython.Py_ssize_t)

Coefficients = Callable[[int, int], Sequence[int]]
"""Given a template's number and its count of parts, it returns the constant and the multipliers."""

_PART = re.compile(r"(\w+)(?:@(\S+)|([-+]\d+))?")


def parse(text: str, attributes: Sequence[str]) -> list[tuple[int, str]]:
    """The parts of a template: each one's index among `attributes`, and its place."""
    parts = []
    for part in text.split():
        match = _PART.fullmatch(part)
        if not match or match[1] not in attributes:
            raise ValueError(
                f"the template {text!r} has the unknown part {part!r}. "
                f"Write attribute@place, with one of the attributes {', '.join(attributes)}"
            )
        parts.append((attributes.index(match[1]), match[2] or match[3] or "0"))
    if not 0 < len(parts) <= MOST_PARTS:
        raise ValueError(f"the template {text!r} must have from 1 to {MOST_PARTS:d} parts")
    return parts


class Templates:
    """Some parsed templates. `inputs` lists their different parts, in order of first use."""

    def __init__(
        self, texts: Sequence[str], attributes: Sequence[str], coefficients: Coefficients
    ) -> None:
        """Saved weights depend on the `coefficients`, which are taken modulo 2⁶⁴."""
        if not 0 < len(texts) <= MOST_TEMPLATES:
            raise ValueError(f"there must be from 1 to {MOST_TEMPLATES:d} templates")
        inputs: dict[tuple[int, str], int] = {}
        for number, text in enumerate(texts):
            parts = parse(text, attributes)
            constant, *multipliers = coefficients(number, len(parts))
            template: cython.pointer[Template] = cython.address(self.items[number])
            template.size, template.constant = len(parts), constant % 2**64
            for index, part in enumerate(parts):
                template.inputs[index] = inputs.setdefault(part, len(inputs))
                template.multipliers[index] = multipliers[index] % 2**64
            template.needed = len(inputs)
        self.count, self.inputs = len(texts), list(inputs)

    def make_keys(
        self,
        values: cython.pointer[cython.const[Key]],
        first: cython.int,
        stop: cython.int,
        keys: cython.pointer[Key],
    ) -> None:
        """Write the key of each template from `first` up to `stop`, given each input's value."""
        number: Index
        part: Index
        for number in range(first, stop):
            template: cython.pointer[Template] = self.items + number
            key: Key = template.constant
            for part in range(2):  # Most have one or two parts, and a fixed count is quicker.
                key += values[template.inputs[part]] * template.multipliers[part]
            if template.size > 2:
                for part in range(2, MOST_PARTS):
                    key += values[template.inputs[part]] * template.multipliers[part]
            keys[number - first] = key

    def keys_of(self, values: Sequence[int]) -> Any:
        """The key of every template, for a Python caller."""
        if len(values) != len(self.inputs):
            raise ValueError(f"there are {len(self.inputs)} inputs, and {len(values)} values")
        given: Key[::1] = np.array(values, np.uint64)
        result = np.empty(self.count, np.uint64)
        keys: Key[::1] = result
        self.make_keys(cython.address(given[0]), 0, self.count, cython.address(keys[0]))
        return result
