"""`langevo replicate`: against its time limits, and against the bare engine."""

from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.harness import Finding, langevo, megabytes, seconds
from langevo_engine import Simulation, replicate
from langevo_engine.replication.paper import plan

THESIS = "nedelcu-2020"


def _bare_engine(chains: int) -> None:
    for scenario in plan(THESIS, chains).scenarios.values():
        Simulation(scenario, keep=False).advance(scenario.generations)


def measure() -> Iterator[Finding]:
    langevo("replicate", "--chains", 1)  # compiles, if need be
    with TemporaryDirectory() as folder:
        commands = (
            ([THESIS], "under 15 on two cores"),
            ([], "under 60 on two cores"),
            (["--as-printed"], ""),
            ([THESIS, "--force", "--out", folder], ""),
        )
        for arguments, target in commands:
            name = " ".join(["replicate", *arguments]).replace(folder, "DIR")
            time = seconds(partial(langevo, "replicate", *arguments), repeats=1)
            yield Finding(name, time, "s", target)
    replicate(THESIS, chains=1)
    for chains in (100, 1_000):
        whole = seconds(partial(replicate, THESIS, chains=chains), repeats=1)
        bare = seconds(partial(_bare_engine, chains), repeats=1)
        yield Finding(f"{THESIS}, {chains:,} chains, over the bare engine", whole / bare, "times")
    for chains in (1_000, 10_000):
        peak = megabytes("replicate", "simlang", "--chains", chains)
        yield Finding(f"replicate simlang --chains {chains}: peak memory", peak, "MB")
