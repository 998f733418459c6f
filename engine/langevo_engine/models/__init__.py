"""The models. Each is a folder whose `parameters` module names its scenario class SCENARIO."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from langevo_engine.scenario.base import Scenario


@cache
def scenario_classes() -> dict[str, type["Scenario"]]:
    names = sorted(module.name for module in iter_modules(__path__) if module.ispkg)
    names = [name for name in names if find_spec(f"{__name__}.{name}.parameters")]
    return {name: import_module(f"{__name__}.{name}.parameters").SCENARIO for name in names}
