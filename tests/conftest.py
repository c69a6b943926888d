import pytest

from localsmooth.estimators import line_model


@pytest.fixture(autouse=True)
def small_jobs_use_the_definition(monkeypatch):
    """Start each test as a new process would, whatever the tests before it have loaded."""
    monkeypatch.setattr(line_model, "allowance", type(line_model.allowance)())
