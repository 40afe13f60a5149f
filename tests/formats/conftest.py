import pytest

import tagger


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Save text or bytes as a file, and read it as a corpus."""
    folder = tmp_path_factory.mktemp("corpus")

    def read(content, name="corpus.txt", **options):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tagger.read_corpus(path, **options)

    return read
