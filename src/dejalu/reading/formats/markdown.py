"""Markdown, with tables and footnotes, by way of HTML."""

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from dejalu.document import Content
from dejalu.reading.formats import html, markup, plain

_MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
_MARKDOWN.use(footnote_plugin).use(front_matter_plugin)
_MARKDOWN.add_render_rule("footnote_anchor", lambda *_: "")  # the arrow back to the text


def read(data: bytes) -> Content:
    return markup.assemble(html.marked(_MARKDOWN.render(plain.read(data).text)))
