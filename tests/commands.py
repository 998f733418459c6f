"""Running the `langevo` command as a user does."""

import subprocess
import sys

LANGEVO = [sys.executable, "-m", "langevo_tui"]


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    command = [*LANGEVO, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, encoding="utf-8", **options)


def langevo(*arguments, status=0, **options):
    """Standard output and standard error, once the exit status is as expected."""
    process = start(*arguments, **options)
    out, err = process.communicate(timeout=300)
    assert "Traceback" not in err, err
    assert process.returncode == status, err
    return out, err
