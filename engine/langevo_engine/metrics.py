"""What a model reports for each chain and generation."""

from dataclasses import dataclass
from typing import Literal

from langevo_engine.classes import CLASSES

DECIMALS = 6  # of every metric in a file


@dataclass(frozen=True)
class Metric:
    """One column of results. Every metric lies between 0 and 1."""

    name: str
    label: str
    kind: Literal["class", "success", "belief", "role_belief", "group", "diagnostic"]
    role: int = 0  # for a role_belief: the role, from 1, and the type believed in
    context_type: str = ""


COMMON_METRICS = (
    *(Metric(name, name.replace("_", "-"), "class") for name in CLASSES),
    Metric("success", "success", "success"),
)
MIXING_GAP = Metric("mixing_gap", "mixing gap", "diagnostic")
