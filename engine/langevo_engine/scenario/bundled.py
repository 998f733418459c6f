"""The scenarios that come with langevo. Listing them needs no validation, and so is instant."""

import tomllib
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


class Bundled(NamedTuple):
    name: str
    path: Path
    title: str
    description: str
    citation: str  # scenarios are grouped by this
    model: str


@cache
def bundled_paths() -> dict[str, Path]:
    spec = find_spec("langevo_scenarios")
    folders = map(Path, spec.submodule_search_locations or ()) if spec else ()
    folder = next(folder for folder in folders if (folder / "index.txt").is_file())
    return {path.stem: path for path in folder.glob("*.toml")}


def bundled_scenarios() -> list[Bundled]:
    """In reading order, which is the order of the names in the folder's index."""
    paths = bundled_paths()
    index = next(iter(paths.values())).with_name("index.txt")
    order = index.read_text(encoding="utf-8").split()
    found = []
    for name in [*order, *sorted(paths.keys() - order)]:
        table = tomllib.loads(paths[name].read_text(encoding="utf-8"))
        about = (table.get(key, name) for key in ("title", "description", "citation", "model"))
        found.append(Bundled(name, paths[name], *about))
    return found
