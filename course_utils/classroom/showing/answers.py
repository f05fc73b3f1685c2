"""A written answer as its student saw it. Each is drawn once, and kept under its digest."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from markupsafe import Markup, escape

from ... import files
from ..written import Part
from . import markup
from .formulas import with_macros
from .macros import Macros
from .markup import Find

MAX_TEXT = 20_000  # characters of one cell or one printed output
MAX_HTML = 300_000  # of a table, say
MAX_BLOCKS = 100  # cells and outputs of one answer
# The forms of an output that we can show, in JupyterLab's order of choice.
FORMS = {
    "text/html": "html",
    "text/markdown": "markdown",
    "text/latex": "markdown",
    "image/svg+xml": "picture",
    "image/png": "picture",
    "image/jpeg": "picture",
    "image/gif": "picture",
    "text/plain": "output",
}
NAMES = re.compile(r"""\]\(<?([^)>"]{1,200}?)>?(?: +"[^"\n]*")?\)|src *= *["']?([^"'>\n]{1,200})""")
CUT = "The rest is cut: see the notebook."


class Block(NamedTuple):
    kind: str  # markdown, html, picture, code, output, raw or note
    text: str = ""
    pictures: dict[str, bytes] = {}


def _text(value: Any) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return text.encode(errors="replace").decode()


def _bytes(form: str, value: Any) -> bytes:
    text = _text(value)
    return text.encode() if "svg" in form and "<" in text else markup.decoded(text)


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text_block(kind: str, whole: str, pictures: dict[str, bytes] = {}) -> Iterator[Block]:  # noqa: B006
    text, embedded = markup.without_pictures(whole) if kind in ("markdown", "html") else (whole, {})
    most = MAX_HTML if kind == "html" else MAX_TEXT
    if text.strip():
        yield Block(kind, text[:most].rstrip(), pictures | embedded)
    if len(text) > most:
        yield Block("note", CUT)


def _output(output: dict[str, Any]) -> Iterator[Block]:
    if output.get("output_type") == "error":
        yield from _text_block("output", _text(f"{output.get('ename')}: {output.get('evalue')}"))
    data = _table(output.get("data")) or {"text/plain": output.get("text")}
    for form in (form for form in FORMS if data.get(form)):
        kind, text = FORMS[form], _text(data[form])
        if kind == "picture":
            yield Block(kind, "", {"": _bytes(form, text)})
        elif kind == "html" and not re.search(
            r"<img|>\s*[^<\s]|^[^<]", markup.sanitised(text[:MAX_HTML], lambda _: None).strip()
        ):
            continue  # it is all script
        else:
            # An object's address differs from run to run, and would keep equal answers apart.
            yield from _text_block(kind, re.sub(r"\x1b\[[\d;]*m| at 0x[0-9a-fA-F]+(?=>)", "", text))
        return
    if output.get("data"):
        yield Block("note", "This output needs a script to be drawn: see the notebook.")


def blocks(parts: Sequence[Part], beside: Find, macros: Macros) -> Iterator[Block]:
    """`beside` finds a picture among the student's other files, and `macros` are the notebook's."""
    for whole, cell in parts:
        text = _text(whole)
        if cell.cell_type == "code":
            yield from _text_block("code", text)
            outputs = cell.get("outputs")
            for output in outputs[:MAX_BLOCKS] if isinstance(outputs, list) else ():
                yield from _output(_table(output))
            continue
        pictures = {
            f"attachment:{unquote(name)}": _bytes(form, data)
            for name, forms in _table(cell.get("attachments")).items()
            for form, data in _table(forms).items()
            if f"attachment:{unquote(name)}" in unquote(text)
        }
        for found in NAMES.findall(text[:MAX_TEXT])[: markup.MAX_PICTURES]:
            if data := beside(name := unquote("".join(found))):
                pictures[name] = data
        kind = "markdown" if cell.cell_type == "markdown" else "raw"
        for block in _text_block(kind, text, pictures):
            if macros and block.kind == "markdown":
                block = block._replace(text=with_macros(block.text, macros)[: 2 * MAX_TEXT])
            yield block


def is_in(name: str, text: str) -> bool:
    return name in text or quote(name) in text


def attached(names: Sequence[str], beside: Find) -> Iterator[Block]:
    """Those of a student's files that may be an answer. A document can only be named."""
    for name in names:
        if re.search(r"(?i)\.(png|jpe?g|gif|webp|bmp)$", name):
            yield Block("picture", "", {"": beside(name) or b""})
        elif re.search(r"(?i)\.(pdf|docx?|odt|heic|tiff?|pages)$", name):
            note = f"Open {_text(name)} in the download: it cannot be shown here."
            yield Block("note", note, {"": beside(name) or b""})


def _html(block: Block) -> str:
    kind, text, pictures = block
    match kind:
        case "markdown":
            html = str(markup.markdown(text, pictures.get))
            # What looks like a tag may have been words, or `a <b`, and is then not drawn.
            if any(
                tag.lower() not in markup.TAGS.split()
                for tag in re.findall(r"<([A-Za-z]\w*)[^<>$`]*>", text)
            ):
                html += f"<details><summary>As typed</summary><pre>{escape(text)}</pre></details>"
            return html
        case "html":
            return f'<div class="output">{markup.sanitised(text, pictures.get)}</div>'
        case "picture":
            return f"<p>{markup.picture(pictures[''])}</p>"
        case "code":
            return markup.code(text)
        case "note":
            return f"<p><em>[{escape(text)}]</em></p>"
    return f'<pre class="{kind}">{escape(text)}</pre>'


class Answers:
    """Answers that differ only in the spacing of their prose get one name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        drawing = sorted(Path(__file__).parent.glob("*.py"))  # an upgrade draws them all again
        self._drawn_by = hashlib.sha256(b"".join(map(Path.read_bytes, drawing))).hexdigest()[:8]

    def put(self, answer: Iterable[Block]) -> str:
        """Returns its name, which up to a hyphen depends on the answer alone. A blank has none."""
        found: list[Block] = []
        digest = hashlib.sha256()
        for block in answer:
            found.append(block if len(found) < MAX_BLOCKS else Block("note", CUT))
            text = " ".join(block.text.split()) if block.kind == "markdown" else block.text
            marks = [hashlib.sha256(data).hexdigest() for data in block.pictures.values()]
            digest.update(json.dumps([block.kind, text, marks]).encode())
            if len(found) > MAX_BLOCKS:
                break
        name = f"{digest.hexdigest()[:32]}-{self._drawn_by}" * bool(found)
        if name and not (path := self.folder / f"{name}.html").exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            files.replace(path, "\n".join(map(_html, found)))
        return name

    def get(self, name: str) -> Markup:
        return Markup((self.folder / f"{name}.html").read_text(encoding="utf-8") if name else "")

    def keep_only(self, names: Collection[str]) -> None:
        for path in self.folder.glob("*.html"):
            if path.stem not in names:
                path.unlink()
