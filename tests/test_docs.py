"""Every command and example in the docs runs, page by page, in an empty folder."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from langevo_engine import Scenario, limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"(<!-- not run: .*? -->\n+)?```(\w*)\n(.*?)```", re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@each_page
@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a POSIX shell")
def test_examples_run(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    runners = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    for skipped, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "toml" and "model" in tomllib.loads(code):
            assert Scenario.from_dict(tomllib.loads(code)).generations
        if language in runners and not skipped:
            done = subprocess.run(
                [*runners[language], code],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                capture_output=True,
                encoding="utf-8",
            )
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_limit_is_stated():
    stated = (ROOT / "docs/scenarios.md").read_text("utf-8").split("## Limits")[1]
    for name, value in vars(limits).items():
        if name.isupper() and name != "SEED":
            sizes = (f"{value / 2**30:g} GB", f"{value / 2**20:g} MB")
            assert any(form in stated for form in (f"{value:,}", *sizes)), name
