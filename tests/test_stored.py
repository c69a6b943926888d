"""Fits that a release pickled open in this one, and give the answers that they gave then."""

import io
import lzma
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from stored.store import answers, fits

import localsmooth as ls


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("localsmooth."), f"{module}.{name}"
        return super().find_class(module, name)


def reopened(value):
    return PublicOnly(io.BytesIO(pickle.dumps(value))).load()


def has_new_standard_errors(fit):
    """Since 0.3.0 they allow for an effect shared at one x, and ignore the width of a BlockCV."""
    return isinstance(fit, ls.LinearSmoother) and (
        "share an effect" in fit.summary() or isinstance(getattr(fit, "bandwidth", 0), ls.BlockCV)
    )


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0", "0.3.0", "0.4.0", "0.5.0"])
def test_stored_fits_open_and_can_be_stored_again(version):
    path = Path(__file__).parent / "stored" / f"{version}.pickle.xz"
    stored = pickle.loads(lzma.decompress(path.read_bytes()))
    assert len(stored) > 40
    for fit, queries, expected in stored:
        kept = np.ones(len(expected), bool)
        if version < "0.3.0" and has_new_standard_errors(fit):
            kept[5:10] = False
        for each in fit, reopened(fit):
            assert_allclose(answers(each, queries)[kept], expected[kept], rtol=1e-9, atol=1e-9)
            if hasattr(each, "summary"):
                assert type(each).__name__ in str(each.summary()) or isinstance(each, ls.Groups)
            if isinstance(each, ls.LocalPolynomial):
                assert len(each.bandwidth_at(queries)) == len(each.predict(queries))
                assert each.errors_ in ("independent", "serial", "clustered")
                assert each.get_params()["adjust"] > 0


def test_a_pickle_names_only_what_is_public_and_loses_nothing():
    for fit, queries in fits():
        again = reopened(fit)
        assert_allclose(answers(again, queries), answers(fit, queries), rtol=1e-12, atol=1e-12)
        if hasattr(fit, "summary"):
            assert (again.summary(), repr(again)) == (fit.summary(), repr(fit))


def test_a_fit_keeps_its_own_settings_and_added_attributes():
    fit = ls.smooth([1, 2, 3, 4], [1, 4, 2, 5], bandwidth=1).set_params(bandwidth=9, degree=0)
    fit.source = "survey"
    again = reopened(fit)
    assert (again.source, again.bandwidth, again.bandwidth_) == ("survey", 9, 1)
    assert_array_equal(again.fitted_, fit.fitted_)
    assert reopened(ls.Loess(0.3)).get_params() == ls.Loess(0.3).get_params()


def test_a_newer_format_is_refused():
    with pytest.raises(ValueError, match="format 99 by a newer localsmooth.*Upgrade"):
        ls.KDE().__setstate__({"format": 99})


def test_an_old_fit_on_all_neighbours_opens():
    """KNNRegressor(3) on x = 0, 1, 2 and y = 1, 2, 6."""
    path = Path(__file__).parent / "stored" / "0.2.0-all-neighbours.pickle"
    assert_allclose(pickle.loads(path.read_bytes()).predict([0, 9]), 3)
