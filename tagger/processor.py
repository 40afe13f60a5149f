"""Kernels that are compiled twice, and the choice between the two builds."""

import importlib.util
import sys
from importlib.machinery import ExtensionFileLoader

import numpy as np


def has_wide_vectors() -> bool:
    """Whether this processor has AVX2, the 256-bit vectors of x86-64-v3."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    usable = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return not usable.isdisjoint({"AVX2", "X86_V3"})  # The name depends on NumPy's version.


def prefer_wide_vectors(name: str) -> None:
    """Load a kernel's AVX2 build under the kernel's own name, if this processor can run it.

    Call this before anything imports the kernel, and list the kernel in `setup.py`.
    """
    wide = importlib.util.find_spec(f"{name}_v3")
    if wide is None or wide.origin is None or not has_wide_vectors():
        return
    loader = ExtensionFileLoader(name, wide.origin)
    spec = importlib.util.spec_from_file_location(name, wide.origin, loader=loader)
    assert spec is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
