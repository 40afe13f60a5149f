"""Compile the kernels: the modules that import cython. All other settings are in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

checked = os.environ.get("TAGGER_BOUNDS_CHECKS") == "1"
# Without fused multiply-add, a model trains to the same weights on every processor.
flags = [] if os.name == "nt" else ["-O3", "-g0", "-ffp-contract=off"]
kernels = [
    Extension(".".join(path.with_suffix("").parts), [path.as_posix()], extra_compile_args=flags)
    for path in sorted(Path("tagger").rglob("*.py"))
    if "import cython" in path.read_text(encoding="utf-8").splitlines()
]
# Cython's own support code is compiled once, and not into every kernel.
shared = Extension("tagger._cython", [], extra_compile_args=flags[1:] and ["-O1", "-g0"])
directives = {"boundscheck": checked, "initializedcheck": checked, "wraparound": False}

setup(
    ext_modules=cythonize(
        [shared, *kernels],
        shared_utility_qualified_name=shared.name,
        build_dir="build/checked" if checked else "build/cython",
        compiler_directives={**directives, "cdivision": True},
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
