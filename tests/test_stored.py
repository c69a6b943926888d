"""Fits that a release pickled open in this one, and give the answers that they gave then."""

import lzma
import pickle
from pathlib import Path

import numpy as np
import pytest
from stored.store import answers


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_stored_fits_open(version):
    path = Path(__file__).parent / "stored" / f"{version}.pickle.xz"
    stored = pickle.loads(lzma.decompress(path.read_bytes()))
    assert len(stored) > 40
    for fit, queries, expected in stored:
        np.testing.assert_allclose(answers(fit, queries), expected, rtol=1e-9, atol=1e-9)
        if hasattr(fit, "summary"):
            assert type(fit).__name__ in str(fit.summary())
