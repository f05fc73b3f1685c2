"""Markdown and HTML that anyone may have written. All of it passes through one sanitiser."""

import base64
import functools
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from . import pictures
from .formulas import FORMULA, formula, with_macros
from .macros import definitions

MAX_PICTURES = 30  # in one cell
TAGS = """
    a b blockquote br caption center code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd
    li mark ol p pre s small span strong sub summary sup table tbody td tfoot th thead tr tt u ul
"""
EMBEDDED = re.compile(r"data:image/[\w+.-]+;base64,([A-Za-z0-9+/=\r\n]+)")
NOT_SHOWN = "<em>[a picture that is not in the notebook, or cannot be shown]</em>"
Find = Callable[[str], bytes | None]  # a picture, from the name that a text gives it

_markdown = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])
_lexer, _formatter = PythonLexer(), HtmlFormatter(nowrap=True)


def decoded(text: str) -> bytes:
    """Nothing, if it is not base64."""
    try:
        return base64.b64decode(text.encode() + b"==")
    except ValueError:
        return b""


def without_pictures(text: str) -> tuple[str, dict[str, bytes]]:
    """The text with a short name for each picture that it embeds, and those by name."""
    found: dict[str, bytes] = {}

    def name(match: re.Match[str]) -> str:
        found[given := f"embedded-{len(found)}"] = decoded(match[1])
        return given

    return EMBEDDED.sub(name, text), found


def picture(data: bytes | None) -> str:
    address = data and pictures.address(data)
    return f'<img src="{address}" alt="A picture">' if address else NOT_SHOWN


def _value(tag: str, name: str, value: str) -> str | None:
    """None can hold a quotation mark or a bracket, so the tags below are easy to find."""
    if name in ("src", "href"):
        return quote(value[:2_000], safe=":/?#%=@+,;")
    return value if value.isdigit() and len(value) < 3 else None


_sanitiser = nh3.Cleaner(
    tags=set(TAGS.split()),
    clean_content_tags={"script", "style", "title", "iframe", "object", "noscript", "button"},
    attributes={
        **{"*": set(), "a": {"href"}, "img": {"src"}, "ol": {"start"}},
        **dict.fromkeys(["td", "th"], {"colspan", "rowspan"}),
    },
    attribute_filter=_value,
    url_schemes={"http", "https", "attachment"},
    link_rel=None,
)


def sanitised(html: str, find: Find) -> str:
    """A link becomes its address in plain text, and a picture is embedded or left out."""
    places = iter(range(MAX_PICTURES))

    def embed(tag: re.Match[str]) -> str:
        has_room = next(places, None) is not None
        return picture(find(unquote(tag[1])) if tag[1] and has_room else None)

    html = re.sub(r'<a href="([^"]*)">', r"<a><small>[\1]</small> ", _sanitiser.clean(html))
    return re.sub(r'<img(?: src="([^"]*)")?>', embed, html)


def markdown(text: str, find: Find = lambda _: None) -> Markup:
    word, drawn = f"f{secrets.token_hex(8)}", []

    def set_aside(found: re.Match[str]) -> str:
        if (html := formula(found)) is None:
            return found[0]
        drawn.append(html)
        return f"{word}{len(drawn) - 1}x"

    if macros := definitions(text):
        text = with_macros(text, macros)
    html = sanitised(_markdown.render(FORMULA.sub(set_aside, text)), find)
    return Markup(re.sub(rf"{word}(\d+)x", lambda found: drawn[int(found[1])], html))


@functools.lru_cache(maxsize=4096)
def prose(text: str, folder: Path | None = None) -> Markup:
    """An instructor's text, whose pictures are in their folder. Many pages show the same one."""
    text, embedded = without_pictures(text)

    def find(name: str) -> bytes | None:
        is_there = folder and len(name) < 200 and (folder / name).is_file()
        return (folder / name).read_bytes() if folder and is_there else embedded.get(name)

    return markdown(text, find)


def line(text: str) -> Markup:
    """As `prose`, to stand inside a paragraph. It is never taken for a list or a heading."""
    html = prose(f"&#8203;{' '.join(text.split())}")
    return Markup(html.strip().removeprefix(Markup("<p>\u200b")).removesuffix(Markup("</p>")))


def code(text: str, coloured: bool = True) -> Markup:
    shown = highlight(text, _lexer, _formatter).rstrip() if coloured else escape(text)
    return Markup(f'<pre class="code">{shown}</pre>')
