"""Each of our extensions, at its neutral value, gives the published model's results."""

import numpy as np
import pytest

from tests.engine.harness import cases, entry, keys, run

PLAIN = keys(chains=2, generations=4, initial_language=["aa", "ab", "bb", "ba"])
ROWS, COLUMNS = [["00", "01"], ["10", "11"]], [["00", "10"], ["01", "11"]]
THE_SAME_AS_DATA = keys(
    initial_language=None, initial_data=[["11", "ba"], ["00", "aa"], ["01", "ab"], ["10", "bb"]]
)


def assert_same(plain, changes):
    changed = {key: value for key, value in (plain | changes).items() if value is not None}
    np.testing.assert_allclose(run(changed).to_numpy(), run(plain).to_numpy(), rtol=0, atol=1e-12)


@pytest.mark.parametrize("inference", ["exact", "sampled"])
@pytest.mark.parametrize("access", ["shared", "unshared"])
@cases(
    egocentrism=keys(egocentrism=0, private_type="subsets_3"),
    role_weights=keys(role_weights=[2.5, 2.5]),
    listener_error=keys(listener_error=0.06),
    scheduled_from_the_start=keys(rationality=7, schedule=[entry(1, rationality=2)]),
    data=THE_SAME_AS_DATA,
    own_types={
        "communication.context_types": {"rows": ROWS, "lines": COLUMNS + ROWS},
        "communication.roles": ["lines", "rows"],
    },
)
def test_context_model(settings, access, inference):
    plain = PLAIN | keys(model="context", roles=["mixed", "one_feature"], access=access)
    assert_same(plain | keys(inference=inference), settings)


@pytest.mark.parametrize("model", ["context", "simlang", "mixture"])
def test_names_change_nothing(model):
    names = {
        "space.names": {"colour": ["red", "blue"], "shape": ["square", "circle"]},
        "space.letters": [["mo", "ki"], ["nu", "la"]],
    }
    spelt = keys(initial_language=["monu", "mola", "kila", "kinu"])
    assert_same(PLAIN | keys(model=model), names | spelt)


def test_simlang_from_its_initial_language_as_data():
    assert_same(PLAIN | keys(model="simlang"), THE_SAME_AS_DATA)
