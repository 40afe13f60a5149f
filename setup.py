"""Compile the kernels: the modules that import cython. All other settings are in pyproject.toml."""

import gc
import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# These are compiled again for 256-bit vectors. tagger/processor.py picks the build at import.
WIDE = ["tagger.lattice.vectors"]
# These spend their time on Python's objects, where -O3 gains little and takes twice as long.
LIGHT = (
    "tagger._cython",
    "tagger.formats._scan",
    "tagger.formats.xml",
    "tagger.lattice.nbest",
    "tagger.lattice.trellis",
    "tagger.models.tokens",
    "tagger.morphology.feats.learning",
    "tagger.morphology.lemmas.candidates",
    "tagger.words.capitals",
    "tagger.text.rules.layout",
    "tagger.text.learned.letters",
    "tagger.text.learned.stops",
    "tagger.words.quotes",
    "tagger.text.rules.sentences",
    "tagger.text.rules.tokens",
    "tagger.text.rules.words",
)

CHECKED = os.environ.get("TAGGER_BOUNDS_CHECKS") == "1"
JOBS = min(os.cpu_count() or 1, 8)
DIRECTIVES = {
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    # Each of these would generate code that takes long to compile, and that nothing needs.
    "auto_pickle": False,
    "binding": False,
    "optimize.unpack_method_calls": False,
}


def flags(module: str) -> list[str]:
    """The options for GCC and Clang. Microsoft's compiler keeps its defaults, less one hint."""
    if os.name == "nt":
        return ["/D__builtin_prefetch=__noop"]
    common = [
        "-ffp-contract=off",  # without fused multiply-add, every processor gives the same results
        '-DCYTHON_SMALL_CODE=__attribute__((optimize("O0")))',  # code that runs once, at import
        "-Wno-attributes",  # Clang ignores that one
    ]
    if CHECKED:  # Cython checks only memoryviews, and the sanitizer checks pointers too
        return [*common, "-O1", "-g1", "-fsanitize=address"]
    if module.startswith(LIGHT):
        return [*common, "-O1", "-g0", "-finline-functions", "-fstrict-aliasing"]
    return [*common, "-O3", "-g0"]


def extension(module: str, sources: list[str]) -> Extension:
    return Extension(module, sources, extra_compile_args=flags(module))


def widened(kernel: Extension) -> Extension:
    """The same C code again, under another file name so that the two builds do not collide."""
    source = Path(kernel.sources[0])
    copy = source.with_stem(f"{source.stem}_v3")
    if not copy.exists() or copy.read_bytes() != source.read_bytes():
        copy.write_bytes(source.read_bytes())
    wide_flags = [*kernel.extra_compile_args, "-mavx2"]
    return Extension(f"{kernel.name}_v3", [copy.as_posix()], extra_compile_args=wide_flags)


def extensions() -> list[Extension]:
    # Cython's own support code is compiled once, and not into every kernel.
    shared = extension("tagger._cython", [])
    kernels = [
        extension(".".join(path.with_suffix("").parts), [path.as_posix()])
        for path in sorted(Path("tagger").rglob("*.py"))
        if "import cython" in path.read_text(encoding="utf-8").splitlines()
    ]
    gc.set_threshold(200_000)  # or a fifth of Cython's time goes to searching its trees for garbage
    modules = cythonize(
        [shared, *kernels],
        shared_utility_qualified_name=shared.name,
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives=DIRECTIVES,
        nthreads=JOBS,
    )
    if sysconfig.get_platform() == "linux-x86_64":
        modules += [widened(module) for module in modules if module.name in WIDE]
    return modules


if __name__ == "__main__":  # and not in Cython's worker processes
    setup(ext_modules=extensions(), options={"build_ext": {"parallel": JOBS}})
