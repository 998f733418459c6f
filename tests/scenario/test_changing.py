import pytest

from langevo_engine import InputError, Scenario
from langevo_engine.scenario.values import parse_value

BASE = Scenario.load("unshared-mixed")


def scheduled(*entries, **changes):
    return BASE.with_changes({"schedule": list(entries), **changes})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("shared", "shared"),
        ("1e-3", 0.001),
        (".5", 0.5),
        ("False", False),
        ("[mixed, one_feature]", ["mixed", "one_feature"]),
        ("{ mixed = 1e-3, other = 2 }", {"mixed": 0.001, "other": 2}),
        ("data/my file.csv", "data/my file.csv"),
        ("1\nchains = 2", "1\nchains = 2"),
    ],
)
def test_values_as_typed(text, value):
    assert parse_value(text) == value


def test_the_window_is_the_last_half_only_when_cut_off():
    assert BASE.with_changes({"generations": 100}).window == (51, 100)
    assert BASE.with_changes({"generations": 500}).window == (81, 180)


def test_one_weight_changes_and_the_rest_stay():
    changed = BASE.with_changes({"prior.weights.hybrid": 2})
    assert changed.prior.weights == BASE.prior.weights | {"hybrid": 2}


def test_a_new_prior_kind_drops_the_old_kinds_keys():
    weighted = BASE.with_changes({"prior.weights.hybrid": 2})
    prior = weighted.with_changes({"prior.kind": "compressibility"}).prior
    assert (prior.weights, prior.sigma) == (None, 1)


def test_a_ramp_is_straight_and_a_later_entry_takes_over():
    ramp = {"at": 10, "until": 20, "set": {"learning.rounds": 20}}
    scenario = scheduled(ramp, {"at": 16, "set": {"learning": {"rounds": 5}}})
    rounds = [scenario.values_at(g)["learning.rounds"] for g in (9, 10, 11, 15, 16, 20, 99)]
    assert rounds == [40, 40, 38, 30, 5, 5, 5]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ([{"at": 181, "set": {"error": 0.1}}], "past the last"),
        ([{"at": 5, "set": {"error": 0.06}}], "already in force"),
        ([{"at": 5, "set": {"error": 2}}], r"schedule\[1\].set.error"),
        ([{"at": 5, "set": {"chains": 2}}], "cannot change during a run"),
        ([{"at": 5, "set": {"eror": 0.1}}], '"error"'),
        ([{"at": 5, "error": 0.1}], "under set"),
        ([{"at": 5, "until": 5, "set": {"error": 0.1}}], "after"),
        ([{"at": 5, "until": 9, "set": {"communication.access": "shared"}}], "only numbers"),
        ([{"at": 5, "set": {"communication.roles": ["mixed", "mixed"]}}], "number of roles"),
        ([{"at": 5, "set": {"error": 0.1}}, {"at": 5, "set": {"error": 0.2}}], "twice"),
        (
            [
                {"at": 2, "set": {"population.turnover": False}},
                {"at": 5, "set": {"communication.type_prior": {"mixed": 1}}},
            ],
            "turnover is off",
        ),
    ],
)
def test_entries_that_cannot_work_are_refused(entries, words):
    with pytest.raises(InputError, match=words):
        scheduled(*entries)


def test_a_shortened_run_keeps_the_start_of_its_schedule_and_says_so():
    whole = Scenario.load("community-opens")
    short = whole.with_changes({"generations": 100})
    assert short.values_at(100) == whole.values_at(100)
    assert "150" in short.origin.notices[0]


def test_a_change_in_mid_run_drops_the_entries_that_it_makes_idle():
    changed = scheduled({"at": 50, "set": {"error": 0.1}}).with_change_at(20, {"error": 0.1})
    assert [change.at for change in changed.schedule] == [20]
    assert changed.with_change_at(20, {"error": 0.06}).schedule == ()


@pytest.mark.parametrize("change", [{"error": 0.06}, {"communication.roles": ["subsets_3"]}])
def test_a_change_in_mid_run_must_do_something_and_leave_the_past_alone(change):
    with pytest.raises(InputError):
        BASE.with_change_at(20, change)


def test_a_longer_run_says_that_its_window_has_not_moved():
    assert "81–180" in BASE.with_changes({"generations": 500}).origin.notices[0]
    assert not BASE.with_changes({"generations": 500, "window": None}).origin.notices


def test_a_schedule_can_be_compared_with_its_control():
    becoming = scheduled({"at": 10, "set": {"communication.access": "shared"}})
    always = becoming.with_changes({"communication.access": "shared"})
    assert always.schedule == ()
    assert "generation 10" in always.origin.notices[0]
