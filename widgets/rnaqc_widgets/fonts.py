"""Resolve a font to one that vl-convert can draw; it omits text in a font that is not installed."""

import html
import io
import shutil
import subprocess

import vl_convert
from PIL import Image

from rnaqc_core.errors import warn

# vl-convert bundles this font, so it is always available.
_BUNDLED_FONT = "Liberation Sans"
_TIMEOUT_SECONDS = 30


def resolve_font(font: str) -> str:
    """Return the CSS font family that draws `font`, or a substitute with a warning.

    Parameters
    ----------
    font
        The name of a font family, or a CSS list of them.

    Returns
    -------
    str
        `font`, quoted if CSS requires it. If it is not installed, fontconfig's substitute or
        else Liberation Sans.
    """
    if family := _find_drawable_family(font):
        return family
    substitute = _find_drawable_family(_query_substitute(font)) or _BUNDLED_FONT
    warn(f"the font {font} is not installed, so the figures use {substitute.strip("'")}")
    return substitute


def _find_drawable_family(font: str) -> str | None:
    """Return `font`, unquoted or quoted, if vl-convert can draw it; otherwise None."""
    # A name such as Source Sans 3 is valid CSS only in quotation marks.
    return next(filter(_is_drawable, (font, f"'{font}'")), None)


def _is_drawable(family: str) -> bool:
    """Return whether a letter in `family` renders to any visible pixel."""
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20">'
        f'<text y="15" font-family="{html.escape(family)}">H</text></svg>'
    )
    return family.strip("'") != "" and bool(
        Image.open(io.BytesIO(vl_convert.svg_to_png(svg))).getbbox()
    )


def _query_substitute(font: str) -> str:
    """Return fontconfig's substitute for `font`, or an empty string without fontconfig."""
    if (program := shutil.which("fc-match")) is None:
        return ""
    command = [program, "--format=%{family[0]}", "--", font.replace("-", r"\-")]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=_TIMEOUT_SECONDS, check=False
    ).stdout
