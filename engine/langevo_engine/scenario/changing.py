"""Variants of a scenario: --set, the editor, sweeps and changes in mid-run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from langevo_engine.errors import InputError, blaming
from langevo_engine.scenario.base import Scenario
from langevo_engine.scenario.building import DATA_KEY, LANGUAGE_KEY, build, build_leniently
from langevo_engine.scenario.prior import KIND_OF_KEY
from langevo_engine.scenario.schedule import find_idle
from langevo_engine.scenario.section import keyword
from langevo_engine.scenario.tables import Table, assign, lookup, tidy


def with_changes(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    source = scenario.origin.source
    with blaming(source):
        given: Table = tidy(scenario.origin.given)
        changes = tidy(changes)
        _drop_displaced(scenario, given, changes)
        for key, value in changes.items():
            # One entry of a table changes that entry, even where the table was a default.
            table = key.rpartition(".")[0]
            if table in scenario.origin.derived and lookup(given, table) is None:
                assign(given, table, tidy(scenario.value(table)))
            assign(given, key, value)
        notices = _fit_to_length(scenario, given, changes)
    changed = build(given, source)
    changed.origin.notices[:0] = scenario.origin.notices + notices
    return changed


def _drop_displaced(scenario: Scenario, given: Table, changes: Table) -> None:
    """A new prior kind or starting point replaces the keys of the old one."""
    if "prior.kind" in changes and keyword(changes["prior.kind"]) != scenario.prior.kind:
        for name in KIND_OF_KEY:
            assign(given, f"prior.{name}", None)
    for new, old in ((DATA_KEY, LANGUAGE_KEY), (LANGUAGE_KEY, DATA_KEY)):
        if changes.get(new) is not None:
            assign(given, old, None)


def _fit_to_length(scenario: Scenario, given: Table, changes: Table) -> list[str]:
    """A shortened run is the start of the longer one: drop what now lies past its end."""
    last = changes.get("generations")
    if not isinstance(last, int | float):
        return []
    if "window" not in changes and last < scenario.window[1]:
        given.pop("window", None)
    cut = [change.at for change in scenario.schedule if change.at > last]
    if "schedule" in changes or not cut:
        return []
    given["schedule"] = [entry for entry in given["schedule"] if entry["at"] <= last]
    return [f"The run ends before the schedule's change at generation {min(cut)}."]


def with_change_at(scenario: Scenario, generation: int, changes: Mapping[str, Any]) -> Scenario:
    changes = tidy(changes)
    entries = _entries(scenario)
    for entry in entries:
        if entry["at"] == generation:
            entry["set"] = {k: v for k, v in entry["set"].items() if k not in changes}
    entries.append({"at": generation, "set": changes})
    source = scenario.origin.source
    # The new entry may leave later ones with nothing to do, or undo one that it replaces.
    with blaming(source):
        while True:
            entries = sorted((e for e in entries if e["set"]), key=lambda entry: entry["at"])
            trial = build_leniently(scenario.origin.given | {"schedule": entries}, source, Path())
            idle = find_idle(trial.initial_values, trial.schedule, trial.why_idle)
            if not idle:
                return trial
            index, keys, reason = idle
            entries = _entries(trial)
            if entries[index]["at"] == generation and keys[0] in changes:
                in_force = scenario.values_at(generation)
                if all(trial.values_at(generation)[key] == in_force[key] for key in keys) or (
                    trial.why_idle(keys[0], trial.phase_at(generation))
                ):
                    raise InputError(f"can have no effect. {reason}", keys[0])
            entries[index]["set"] = {
                key: value for key, value in entries[index]["set"].items() if key not in keys
            }


def _entries(scenario: Scenario) -> list[Table]:
    return [change.model_dump(exclude_none=True) for change in scenario.schedule]
