"""The Python blocks of each page run, in order, as one script. Links lead somewhere."""

import re
import textwrap
from pathlib import Path

import pytest

from mobzoo.testing import CHECKS, SUBPROCESS_CHECKS

ROOT = Path(__file__).parents[1]
PAGES = [
    path.relative_to(ROOT).as_posix()
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))
]
BLOCK = re.compile(r"^ *```python[^\n]*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def script_of(page):
    """The page's code, on the lines where it stands there, so that a traceback points at it."""
    text, script = (ROOT / page).read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        script += "\n" * (text.count("\n", 0, block.start(1)) - script.count("\n"))
        script += textwrap.dedent(block[1])
    return script


@pytest.mark.lengthy
@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)])
def test_the_code_on_a_page_runs(page, tmp_path, start_python):
    (tmp_path / "page.py").write_text(script_of(page), encoding="utf-8")
    child = start_python("import runpy; runpy.run_path('page.py', run_name='__main__')")
    _, errors = child.communicate()
    assert child.returncode == 0, errors


@pytest.mark.parametrize("page", PAGES)
def test_the_links_on_a_page_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", (ROOT / page).read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_the_guide_to_new_games_lists_every_check():
    guide = (ROOT / "docs" / "adding-a-game.md").read_text("utf-8")
    assert [check for check in (*CHECKS, *SUBPROCESS_CHECKS) if f"`{check}`" not in guide] == []
