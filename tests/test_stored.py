"""Fits that a release pickled open in this one, and give the answers that they gave then."""

import lzma
import pickle
from pathlib import Path

import numpy as np
import pytest
from stored.store import answers

import localsmooth as ls


def has_new_standard_errors(fit):
    """Since 0.3.0 they allow for an effect shared at one x, and ignore the width of a BlockCV."""
    return isinstance(fit, ls.LinearSmoother) and (
        "share an effect" in fit.summary() or isinstance(getattr(fit, "bandwidth", 0), ls.BlockCV)
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_stored_fits_open(version):
    path = Path(__file__).parent / "stored" / f"{version}.pickle.xz"
    stored = pickle.loads(lzma.decompress(path.read_bytes()))
    assert len(stored) > 40
    for fit, queries, expected in stored:
        found = answers(fit, queries)
        if version < "0.3.0" and has_new_standard_errors(fit):
            found, expected = (np.delete(values, np.s_[5:10]) for values in (found, expected))
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)
        if hasattr(fit, "summary"):
            assert type(fit).__name__ in str(fit.summary())
