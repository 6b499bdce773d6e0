"""Writing figures into docs/performance.md."""

import shutil
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
END = "<!-- end -->"


def page_in(out: Path) -> Path:
    """The page in that folder, which begins as a copy of ours."""
    out.mkdir(parents=True, exist_ok=True)
    page = out / PAGE.name
    if not page.exists():
        shutil.copy(PAGE, page)
    return page


def spread(values: ArrayLike, form: str, unit: str = "") -> str:
    """The median, then the lowest and the highest."""
    lowest, median, highest = np.percentile(np.asarray(values, float), (0, 50, 100))
    return f"{median:{form}}{unit} ({lowest:{form}} to {highest:{form}})"


def write_section(page: Path, part: str, text: str) -> None:
    opening = f"<!-- generated: {part} -->"
    before, found, rest = page.read_text(encoding="utf-8").partition(opening)
    if not found or END not in rest:
        raise ValueError(f"{page} lacks `{opening}` ... `{END}`")
    page.write_text(f"{before}{opening}\n{text}\n{rest[rest.index(END) :]}", encoding="utf-8")
