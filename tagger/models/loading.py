"""Opening model files."""

import functools
import io
from pathlib import Path

from tagger.files import PathLike
from tagger.models.base import Tagger
from tagger.models.crf import CRFTagger
from tagger.models.hmm import HMMTagger
from tagger.storage import container

BUNDLED = Path(__file__).parent.parent / "data" / "english.tagger"

_BUILDERS = {kind.method: kind.from_contents for kind in (HMMTagger, CRFTagger)}


def load(path: PathLike | None = None) -> Tagger:
    """Open a model file. With no path, or "bundled", return the bundled English model."""
    if path is None or (path == "bundled" and not Path(path).is_file()):
        return bundled()
    return container.load(path, _BUILDERS)


def from_bytes(data: bytes) -> Tagger:
    """Open a model from what `Tagger.to_bytes` returned."""
    return container.read(io.BytesIO(data), "model bytes", _BUILDERS)


@functools.cache
def bundled() -> Tagger:
    """The bundled English model, which is read once."""
    return load(BUNDLED)
