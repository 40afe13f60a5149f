"""Opening model files."""

import functools
from pathlib import Path

from tagger.files import PathLike
from tagger.models import saving
from tagger.models.model import Tagger
from tagger.storage import container

BUNDLED = Path(__file__).parent.parent / "data" / "english.tagger"

from_bytes = Tagger.from_bytes


def load(path: PathLike | None = None) -> Tagger:
    """Open a model file. With no path, or "bundled", return the bundled English model."""
    if path is None or (path == "bundled" and not Path(path).is_file()):
        return bundled()
    return Tagger(**container.load(path, saving.KIND, saving.fields))


@functools.cache
def bundled() -> Tagger:
    """The bundled English model, which is read once."""
    return load(BUNDLED)
