"""Markdown, with tables and footnotes, by way of HTML."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from dejalu.document import Content
from dejalu.reading.formats import html, markup, plain

# A tag that is only mentioned would swallow the rest of the text.
_UNCLOSED = re.compile(
    r"(?<!`)<(script|style|title|template|select|nav|svg|del|noscript)\b(?!.{0,20000}?</\1)",
    re.IGNORECASE | re.DOTALL,
)
_MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
_MARKDOWN.use(footnote_plugin).use(front_matter_plugin)
_MARKDOWN.add_render_rule("footnote_anchor", lambda *_: "")  # the arrow back to the text


def read(data: bytes) -> Content:
    source = _UNCLOSED.sub(r"&lt;\1", plain.read(data).text)
    return markup.assemble(html.marked(_MARKDOWN.render(source)))
