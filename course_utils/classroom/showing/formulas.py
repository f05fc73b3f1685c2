"""LaTeX as MathML, which a browser draws with no script and no font of ours."""

import re

import nh3
from markupsafe import escape
from math_core import LatexError, LatexToMathML

from .macros import MAX_LENGTH, Macros, expanded

# As JupyterLab finds them, before it reads any Markdown. The first two are code, to be passed over.
FORMULA = re.compile(
    r"""(?sx)
    (?m:^)[ ]*(?P<fence>```+|~~~+).*?(?:(?P=fence)|\Z)
    | (?P<ticks>`+)[^`\n]+(?P=ticks) | (?P<dollar>\\\\?\$)
    | \$\$(?P<block>.+?)\$\$ | \\\\\[(?P<bracketed>.+?)\\\\\]
    | (?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.*?\\end\{(?P=name)\})
    | \$(?P<inline>(?:[^$\\\n]|\\.|\n(?![ ]*\n))+)\$(?!\d) | \\\\\((?P<round>.+?)\\\\\)
    """
)
# What JupyterLab draws and the converter does not, in a spelling that it does.
RESPELT = {
    r"\{(split|eqnarray\*?)\}": "{aligned}",
    r"\{(equation|align|gather)\}": r"{\1*}",  # JupyterLab numbers none
    r"\\(label|(text)?color(\[\w+\])?)\{[^{}]*\}": "",  # a colour may not show on a dark page
    r"\\((La)?TeX)(?![a-zA-Z])": r"\\text{\1}",
    r"\\(mbox|hbox)(?![a-zA-Z])": r"\\text",
    r"\\tag\*?\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
    r"\\(tiny|small|normalsize|[lL]arge|LARGE|[hH]uge)(?![a-zA-Z])": "",
    r"\\text\{([^{}$]*)\$([^$]+)\$": r"\\text{\1}\2\\text{",
    r"\\text\{[^{}]*\}": lambda text: re.sub(r"(?<!\\)([_%#&])", r"\\\1", text[0]),
}
ELEMENTS = """
    math semantics annotation mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup
    munder mover munderover mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom
    menclose
"""
ATTRIBUTES = """
    display displaystyle scriptlevel mathvariant accent accentunder stretchy symmetric largeop form
    movablelimits lspace rspace minsize maxsize linethickness width height depth notation columnspan
    style
"""
STYLES = """
    text-align justify-items padding-left padding-right padding-top margin-left border-top
    border-right border-left border-bottom
"""

_converter = LatexToMathML(
    annotation=True, allow_unreliable_rendering=True, fancy_error=False, max_expansions=1
)
_mathml = nh3.Cleaner(
    tags=set(ELEMENTS.split()),
    attributes={"*": set(ATTRIBUTES.split())},
    filter_style_properties=set(STYLES.split()),
)


def _tex(found: re.Match[str]) -> str:
    return "".join(
        found[name] or "" for name in ("inline", "round", "block", "bracketed", "environment")
    )


def with_macros(text: str, macros: Macros) -> str:
    """With them written out in each formula. One that only defines them goes."""

    def write_out(found: re.Match[str]) -> str:
        if not (tex := _tex(found)):
            return found[0]
        return found[0].replace(tex, new, 1) if (new := expanded(tex, macros)).strip() else ""

    return FORMULA.sub(write_out, text)


def formula(found: re.Match[str]) -> str | None:
    """The HTML for a match of FORMULA. One that cannot be drawn is shown as it was typed."""
    inline = found["inline"] or found["round"]
    if not (tex := _tex(found)):
        return "$" if found["dollar"] else None
    if len(tex) <= MAX_LENGTH:
        for theirs, ours in RESPELT.items():
            tex = re.sub(theirs, ours, tex)  # type: ignore[call-overload]
        if not inline and "\\\\" in tex and "\\begin" not in tex:  # or its lines would run on
            tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
        try:
            return _mathml.clean(_converter.convert_with_local_state(tex, displaystyle=not inline))
        except LatexError:
            pass
    return f"<code>{escape(found[0])}</code>"
