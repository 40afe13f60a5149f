import pytest
from click.testing import CliRunner


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run an application in an empty folder, check its exit status, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(application, *arguments, status=0):
        words = list(map(str, arguments))
        result = CliRunner().invoke(application.main, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run
