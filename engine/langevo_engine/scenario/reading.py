"""Finding and reading the files that users write."""

import tomllib
from pathlib import Path
from typing import Any

from langevo_engine import limits
from langevo_engine.errors import InputError, suggest
from langevo_engine.scenario.bundled import bundled_paths


def read_text(path: Path) -> str:
    """A user's text file, whatever its line ends, with or without a byte-order mark."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.FILE_BYTES + 1)
    except UnicodeError:
        raise InputError("is not UTF-8 text. Save it as UTF-8.", source=str(path)) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read ({reason}). Check the path.", source=str(path)) from None
    if len(text) > limits.FILE_BYTES:
        raise InputError(
            f"is larger than the limit of {limits.FILE_BYTES >> 20} MB. Is it the right file?",
            source=str(path),
        )
    return text


def find_scenario(name: str | Path) -> Path:
    """A bundled name always means the bundled scenario; anything else is a path."""
    bundled = bundled_paths()
    if isinstance(name, str) and name.lower() in bundled:
        return bundled[name.lower()]
    path = Path(name)
    if (
        len(path.parts) == 1
        and not path.suffix
        and not any(_exists(path, s) for s in ("", ".toml"))
    ):
        raise InputError(
            f"is neither a file nor a bundled scenario. {suggest(str(name), sorted(bundled))}",
            source=str(name),
        )
    return Path(f"{path}.toml") if not _exists(path, "") and _exists(path, ".toml") else path


def _exists(path: Path, suffix: str) -> bool:
    try:
        return Path(f"{path}{suffix}").exists()
    except OSError:
        return False


def read_toml(path: Path) -> dict[str, Any]:
    if path.suffix.lower() in (".csv", ".parquet"):
        problem = f"is a table, not a scenario. To repeat a run, give its {path.stem}.run.toml."
        raise InputError(problem, source=str(path))
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"is not valid TOML: {error}. Each line should be key = value, with text in "
            'straight "quotes", decimals after a point, and true or false in lower case.',
            source=str(path),
        ) from None
