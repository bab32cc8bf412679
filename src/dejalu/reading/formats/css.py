"""The few CSS properties that decide whether text can be seen. ODT borrows CSS's lengths."""

import re
from collections.abc import Iterator, Mapping

import tinycss2
from tinycss2.color3 import RGBA, parse_color

from dejalu.reading.formats.markup import Look

Declarations = dict[str, str]

_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "rem": 12}
_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))([a-z%]*)")


def points(value: str, font_size: float = 12) -> float | None:
    found = _LENGTH.fullmatch(value.strip())
    unit = (_POINTS | {"em": font_size, "%": font_size / 100}).get(found[2]) if found else None
    return float(found[1]) * unit if found and unit is not None else None


def declarations(style: object) -> Declarations:
    parsed = tinycss2.parse_blocks_contents(style, skip_comments=True)
    return {
        item.lower_name: tinycss2.serialize(item.value).strip().lower()
        for item in parsed
        if item.type == "declaration"
    }


def rules(sheet: str) -> Iterator[tuple[str, Declarations]]:
    """Selectors and their declarations. Rules for print or for other screens are passed over."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True):
        if rule.type == "qualified-rule":
            yield tinycss2.serialize(rule.prelude).strip(), declarations(rule.content)


def apply(look: Look, style: Mapping[str, str]) -> Look:
    for name, value in style.items():
        if name == "color" and isinstance(colour := parse_color(value), RGBA):
            look = look._replace(colour=colour[:3], points=look.points * (colour.alpha > 0.05))
        elif name in ("background", "background-color", "background-image"):
            fill = parse_color(value)
            if isinstance(fill, RGBA):
                look = look._replace(background=fill[:3] if fill.alpha else look.background)
            elif value != "none":
                look = look._replace(background=None)
        elif name == "font-size" and (size := points(value, look.points)) is not None:
            look = look._replace(points=size)
        elif (name, value) in (("visibility", "hidden"), ("opacity", "0")):
            look = look._replace(points=0)
        elif (name, value) == ("display", "none"):
            look = look._replace(switched_off=True)
        elif name == "vertical-align":
            look = look._replace(raised=value == "super")
    return look
