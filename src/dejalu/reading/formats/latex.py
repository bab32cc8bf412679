"""LaTeX source. Files that it includes are not followed; each is checked as a file of its own."""

import logging
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.latex2text import EnvironmentTextSpec, MacroTextSpec
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from dejalu.document import Content
from dejalu.reading.formats import markup, plain
from dejalu.reading.formats.markup import BREAK

_CITATIONS = ("cite citep citet citealp citeyear parencite textcite autocite footcite").split()
_HEADINGS = ["part", "chapter", "section", "subsection", "subsubsection", "paragraph", "caption"]
_WRAPPERS = ["mbox", "texttt", "textsf", "textup", "underline", "makebox"]
_DROPPED = (
    "label ref eqref autoref cref pageref bibliography bibliographystyle input include"
).split()

_COLOUR_GROUP = re.compile(r"\{\s*\\color\{(\w+)\}")
_VERBATIM = re.compile(r"\\begin\{(verbatim|lstlisting)\}(.*?)\\end\{\1\}", re.DOTALL)
_WORD = r"[^\W_]++(?:['’.-][^\W_]++)*+[,.;:?!]? "
# Plain words, after two that a macro might take for its arguments. Any mark may end a \verb.
_PROSE = re.compile(rf"\\verb(\W).*?\1|(?<![\\\w])((?:[^\W_]++,? ){{2}})((?:{_WORD}){{2,}})")
_STAND_INS = range(0xF0000, 0x110000)  # private characters
_STAND_IN = re.compile("[\U000f0000-\U0010ffff]")
_FRONT_MATTER = ("title", "abstract")

Render = Callable[..., str]

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def _last_argument(before: str = "", after: str = "") -> Render:
    def render(node: Any, l2tobj: Any) -> str:  # pylatexenc asks for these names
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        return f"{before}{l2tobj.nodelist_to_text(arguments[-1:])}{after}"

    return render


def _escaped(block: re.Match[str]) -> str:
    return (
        "\n\n"
        + re.sub(r"([%#$&_{}])|[\\^~]", lambda c: f"\\{c[1]}" if c[1] else " ", block[2])
        + "\n\n"
    )


def _coloured(node: Any, l2tobj: Any) -> str:
    white = l2tobj.nodelist_to_text(node.nodeargd.argnlist[1:2]) == "white"
    return _last_argument(*((markup.FAINT, markup.SHOWN) if white else ()))(node, l2tobj)


_MACROS: dict[str, tuple[str, str | Render]] = {
    **dict.fromkeys(_CITATIONS, ("*[[{", markup.CITATION)),
    **dict.fromkeys((*_HEADINGS, *_FRONT_MATTER), ("*[{", _last_argument(BREAK, BREAK))),
    **dict.fromkeys(_WRAPPERS, ("[{", _last_argument())),
    **dict.fromkeys(_DROPPED, ("*{", "")),
    **dict.fromkeys(("maketitle", "tableofcontents"), ("", "")),
    "includegraphics": ("*[{", ""),
    "href": ("[{{", _last_argument()),
    "footnote": ("[{", _last_argument(markup.NOTE, markup.END_ASIDE)),
    "enquote": ("*{", _last_argument("“", "”")),
    "blockquote": ("[[{", _last_argument(markup.QUOTE, markup.END_BLOCK)),
    "phantom": ("{", _last_argument(markup.FAINT, markup.SHOWN)),
    "textcolor": ("[{{", _coloured),
    "colorbox": (
        "[{{",
        lambda node, l2tobj: _last_argument()(node, l2tobj).replace(markup.FAINT, ""),
    ),
    "bibitem": ("[{", BREAK),
    "glqq": ("", "„"),
    "grqq": ("", "“"),
    "uv": ("{", _last_argument("„", "“")),
    "og": ("", "« "),
    "fg": ("", " »"),
}
_ENVIRONMENTS = {
    **dict.fromkeys(
        ("quote", "quotation", "displayquote"),
        ("", f"{BREAK}{markup.QUOTE}%s{markup.END_BLOCK}{BREAK}"),
    ),
    "thebibliography": ("{", f"{BREAK}References{BREAK}%s"),
    "comment": ("", " "),
}


def _without_prose(source: str) -> tuple[str, list[str]]:
    """The parser takes as long over a letter as over a macro, so one character stands in for each
    run of plain words. Returns those runs too."""
    prose: list[str] = []

    def stand_in(found: re.Match[str]) -> str:
        if not found[2] or len(prose) == len(_STAND_INS):
            return found[0]
        prose.append(found[3][:-1])
        return f"{found[2]}{chr(_STAND_INS[len(prose) - 1])} "

    return _PROSE.sub(stand_in, _STAND_IN.sub("\ufffd", source)), prose


@cache
def _syntax_and_meanings() -> tuple[Any, Any]:
    syntax, meanings = (m.get_default_latex_context_db() for m in (latexwalker, latex2text))
    syntax.add_context_category(
        "dejalu",
        macros=[MacroSpec(name, arguments) for name, (arguments, _) in _MACROS.items()],
        environments=[EnvironmentSpec(name, spec[0]) for name, spec in _ENVIRONMENTS.items()],
        prepend=True,
    )
    meanings.add_context_category(
        "dejalu",
        macros=[MacroTextSpec(name, render) for name, (_, render) in _MACROS.items()],
        environments=[EnvironmentTextSpec(name, spec[1]) for name, spec in _ENVIRONMENTS.items()],
        prepend=True,
    )
    return syntax, meanings


def read(data: bytes) -> Content:
    source = markup.clean(plain.read(data).text).replace("\r\n", "\n")
    source = _COLOUR_GROUP.sub(r"\\textcolor{\1}{", _VERBATIM.sub(_escaped, source))
    source, prose = _without_prose(source)
    syntax, meanings = _syntax_and_meanings()
    nodes = latexwalker.LatexWalker(source, syntax, tolerant_parsing=True).get_latex_nodes()[0]
    body = [node for node in nodes if getattr(node, "environmentname", "") == "document"]
    front = [node for node in nodes if getattr(node, "macroname", "") in _FRONT_MATTER]
    text = latex2text.LatexNodes2Text(meanings).nodelist_to_text(front + body if body else nodes)
    text = _STAND_IN.sub(lambda found: prose[ord(found[0]) - _STAND_INS.start], text)
    return markup.assemble(re.sub(r"\s+", " ", re.sub(r"\n\s*\n", BREAK, text)))
