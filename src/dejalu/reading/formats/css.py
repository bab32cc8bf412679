"""The few CSS properties that decide whether text can be seen. ODT borrows CSS's lengths."""

import re
from collections.abc import Iterator, Mapping

import tinycss2
from tinycss2.color4 import Color, parse_color

from dejalu.reading.formats.markup import Colour, Look

Declarations = dict[str, str]

_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "rem": 12}
_OFF_THE_PAGE = -700
_NEARLY_NOTHING = re.compile(r"0|0?\.0(?:[0-4]\d*)?|[0-4]%")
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


def rules(sheet: object) -> Iterator[tuple[str, Declarations]]:
    """Selectors and their declarations. Rules for print or for some screens are passed over."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True):
        prelude = tinycss2.serialize(getattr(rule, "prelude", ())).strip()
        if rule.type == "qualified-rule":
            yield prelude, declarations(rule.content)
        elif rule.type == "at-rule" and prelude in ("screen", "all") and rule.content:
            yield from rules(rule.content)


def _colour(value: object) -> tuple[Colour, float] | None:
    """A colour and its opacity."""
    colour = parse_color(value)
    if not isinstance(colour, Color) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    return colour.to("srgb").coordinates, colour.alpha


def _is_out_of_sight(name: str, value: str, style: Mapping[str, str]) -> bool:
    length = points(value)
    if name in ("left", "top", "text-indent", "margin-left"):
        return length is not None and length < _OFF_THE_PAGE
    if name in ("height", "max-height", "width", "max-width"):
        return length is not None and length < 1 and style.get("overflow") == "hidden"
    if name == "opacity":
        return bool(_NEARLY_NOTHING.fullmatch(value))
    return (name, value) == ("visibility", "hidden")


def apply(look: Look, style: Mapping[str, str]) -> Look:
    for name, value in style.items():
        if name == "color" and (colour := _colour(value)):
            look = look._replace(colour=colour[0], points=look.points * (colour[1] > 0.05))
        elif name.startswith("background") and ("url(" in value or "gradient(" in value):
            look = look._replace(background=None)
        elif name in ("background", "background-color"):
            for fill in map(_colour, tinycss2.parse_component_value_list(value)):
                look = look._replace(background=fill[0]) if fill and fill[1] else look
        elif name == "font-size":
            size = points(value, look.points)
            look = look._replace(points=Look().points if size is None else size)
        elif (name, value) == ("display", "none"):
            look = look._replace(switched_off=True)
        elif name == "vertical-align":
            look = look._replace(raised=value == "super")
    hidden = any(_is_out_of_sight(name, value, style) for name, value in style.items())
    return look._replace(switched_off=True) if hidden else look
