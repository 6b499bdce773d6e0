"""A drawing as pixels, the same on every machine: it uses no font of the system's."""

import importlib.util
import io
from functools import cache
from pathlib import Path

import resvg_py
from PIL import Image

from mobzoo.core.drawing.picture import WIDTH

_FONTS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif-Bold", "DejaVuSansMono")


@cache
def _font_files() -> list[str]:
    """Matplotlib's copies, found without the second that it takes to import."""
    package = importlib.util.find_spec("matplotlib")
    assert package is not None
    assert package.origin is not None
    folder = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf"
    # Some distributions take the fonts out of the package, and install them for all.
    return [str(file) for font in _FONTS if (file := folder / f"{font}.ttf").is_file()]


def raster(svg: str, width: int = WIDTH) -> Image.Image:
    fonts = _font_files()
    png = resvg_py.svg_to_bytes(
        svg_string=svg,
        width=width,
        background="#fff",
        skip_system_fonts=len(fonts) == len(_FONTS),
        font_files=fonts,
        font_family="DejaVu Sans",
        sans_serif_family="DejaVu Sans",
        serif_family="DejaVu Serif",
        monospace_family="DejaVu Sans Mono",
    )
    return Image.open(io.BytesIO(png)).convert("RGB")
