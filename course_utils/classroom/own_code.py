"""The code with which a student gave an answer, to be shown to people."""

import re
from collections.abc import Collection, Sequence

MAX_CODE = 10_000  # characters
CHECK = re.compile(r"(?m)^(cu\.)?check\w*\((.*\)|\n( .*\n){0,2000}\))[ \t]*$")
BODY = re.compile(r"(?m)^((?:def|class) .*)(?:\n(?:[ \t#].*)?$)*")  # whose names are its own


def gives(source: str, name: str) -> bool:
    word = re.escape(name)
    ways = rf"(def|class) +{word}\b|(\w+, *)*{word}(, *\w+)* *=|(from|import) .*\b{word}\b"
    return name.isidentifier() and bool(re.search(rf"(?m)^[ \t]*({ways})", source))


def code_of(id: str, helpers: Collection[str], cells: Sequence[str], modules: Sequence[str]) -> str:
    """The cells that give it, and those that define the functions that it needs."""
    blocks = [block for text in modules for block in re.split(r"(?m)^(?=def |class )", text)]
    found = (
        CHECK.sub("", text[: 20 * MAX_CODE]).strip()
        for text in [*blocks, *cells]
        if (id in text and gives(BODY.sub(r"\1", text), id))
        or any(name in helpers for name in re.findall(r"(?m)^(?:def|class) +(\w+)", text))
    )
    code = "\n\n\n".join(dict.fromkeys(found))
    return (
        code
        if len(code) <= MAX_CODE
        else f"# The start is cut: see the notebook.\n{code[-MAX_CODE:]}"
    )
