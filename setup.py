"""Compile the kernels: the modules that import cython. All other settings are in pyproject.toml."""

import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# These are compiled again for 256-bit vectors. tagger/processor.py picks the build at import.
WIDE = ["tagger.lattice.vectors"]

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


def widened(kernel: Extension) -> Extension:
    """The same C code again, under another file name so that the two builds do not collide."""
    source = Path(kernel.sources[0])
    copy = source.with_stem(f"{source.stem}_v3")
    if not copy.exists() or copy.read_bytes() != source.read_bytes():
        copy.write_bytes(source.read_bytes())
    wide_flags = [*kernel.extra_compile_args, "-mavx2"]
    return Extension(f"{kernel.name}_v3", [copy.as_posix()], extra_compile_args=wide_flags)


def extensions() -> list[Extension]:
    modules = cythonize(
        [shared, *kernels],
        shared_utility_qualified_name=shared.name,
        build_dir="build/checked" if checked else "build/cython",
        compiler_directives={**directives, "cdivision": True},
    )
    if sysconfig.get_platform() == "linux-x86_64":
        modules += [widened(module) for module in modules if module.name in WIDE]
    return modules


setup(ext_modules=extensions(), options={"build_ext": {"parallel": os.cpu_count()}})
