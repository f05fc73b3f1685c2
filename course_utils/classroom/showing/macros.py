"""LaTeX macros, which in a notebook hold in every formula from the one that defines them."""

import re
from collections.abc import Mapping

MAX_LENGTH = 3_000  # of a formula. The converter's stack holds one that is 5,000 braces deep
GROUP = r"\{(?:[^{}\\]|\\.|%s)*+\}"
BRACED = GROUP % (GROUP % (GROUP % (GROUP % "(?!)")))  # four deep
DEFINITION = re.compile(
    r"\\(?P<how>(?:new|renew|provide)command|def|DeclareMathOperator)(?P<star>\*?)\s*"
    rf"\{{?\\(?P<name>[a-zA-Z]+)\}}?\s*(?P<takes>\[\d\]|(?:#\d)*)\s*(?P<body>{BRACED})",
    re.DOTALL,
)
ARGUMENT = re.compile(rf"\s*({BRACED}|\\[a-zA-Z]+|\\?.|)", re.DOTALL)
Macros = Mapping[str, tuple[int, str]]  # by name, the number of arguments and the text


def definitions(text: str) -> dict[str, tuple[int, str]]:
    found = {}
    for one in DEFINITION.finditer(text):
        body = one["body"][1:-1]
        if one["how"] == "DeclareMathOperator":
            body = rf"\operatorname{one['star']}{{{body}}}"
        found[one["name"]] = int([0, *re.findall(r"\d", one["takes"])][-1]), body
    return found


def expanded(tex: str, macros: Macros) -> str:
    """Without its definitions. It is left as it is if it would never end, or grow too long."""
    text, start = DEFINITION.sub("", tex), 0
    command = re.compile(r"\\([a-zA-Z]+|.)", re.DOTALL)
    for _ in range(500):
        uses = (one for one in command.finditer(text, start) if one[1] in macros)
        if len(text) > MAX_LENGTH or not (use := next(uses, None)):
            return text if len(text) <= MAX_LENGTH else tex
        (count, body), start, end = macros[use[1]], use.start(), use.end()
        for k in range(count):
            argument = ARGUMENT.match(text, end)
            assert argument
            end = argument.end()
            body = body[: MAX_LENGTH + 1].replace(f"#{k + 1}", argument[1])
        text = f"{text[:start]} {body} {text[end:]}"
    return tex
