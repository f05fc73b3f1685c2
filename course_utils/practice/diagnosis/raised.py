"""Python's errors, said in the course's terms, with the learner's line and the shapes on it."""

import re
from typing import Any

from ..running.observe import Outcome
from . import slips
from .attempt import Attempt, Findings
from .finding import CAUSE, SYMPTOM, Finding, quoted

# Patterns for "Type: text" and for the learner's line, then a finding's fields. The first wins.
EXPLANATIONS: list[tuple[Any, ...]] = [
    (r"^TypeError.*(scalars|must be real number)",
     r"math\.|(?<![\w.])(exp|log|sqrt)\(",
     "math function on an array",
     "The math module works on one number at a time, and here it is given a whole array. NumPy's "
     "versions, such as `np.exp` and `np.log`, work on every entry at once."),
    (r"^TypeError.*(scalar|integer)|^AxisError", r"np\.a?(max|min)\([^(),]*, *(?!axis)[^(),=]*\)",
     "max for maximum",
     "`np.max` and `np.min` find the extreme of one array, and take an axis as their second "
     "argument. To compare two things entry by entry, use `np.maximum` or `np.minimum`."),
    (r"zero-dimensional arrays cannot", "", "number among the pieces",
     "Each piece that is joined must be an array or a list. Put square brackets round a single "
     "number."),
    (r"^TypeError.*scalar|only convert an array of size 1", "", "array where one number is needed",
     "Something here needs a single number and gets an array. `float`, `int` and `range` take one "
     "number: has the array still to be added up, or should each entry be converted?"),
    (r"truth value of an?|bitwise_(and|or)", r"[=<>] *[\w.]+ *[&|] *[\w.]+ *[=<>!]",
     "misplaced parentheses",
     "`&` and `|` happen before `==`, `<` and `>`, so each comparison needs parentheses of its "
     "own."),
    (r"^InvalidIndexError|^KeyError.*slice", "", "DataFrame indexed as an array",
     "A DataFrame takes column names in its square brackets. To pick by position, first turn it "
     "into an array with `.to_numpy()`."),
    (r"^TypeError.*(takes 1 positional|multiple values for argument 'axis')", "stack|concatenate",
     "pieces need a list",
     "The pieces to join are one argument, so they go together in a list: `[a, b]`."),
    (r"truth value of an? (array|Series)", "", "if on an array",
     "`if`, `and`, `or`, `max` and `min` need one yes or no, but comparing an array gives one for "
     "every entry. Use the array of True and False itself, or `np.where`, `&` and `|`."),
    (r"^OverflowError", "", "overflow",
     "A number grew too large for a float: `math.exp` overflows above about 709 and stops the "
     "program. `np.exp` carries on with infinity, or you can keep large inputs away from it."),
    (r"math domain error|expected a positive input", "log", "log of zero",
     "`math.log` was given 0 or less. A probability rounds to exactly 0 or 1 on a large score, and "
     "log(0) does not exist. Keep the probability just inside, or work from the score."),
    (r"matmul.*not have enough dimensions", "", "@ on a single number",
     "`@` is the matrix product and needs an array on both sides, but one side is a single "
     "number. To scale an array by a number, use `*`."),
    (r"matmul|not aligned", "", "shapes do not fit in a matrix product",
     "In a matrix product, the last size on the left must equal the first on the right: (m, n) @ "
     "(n,) gives (m,). Write down both shapes, and see whether the order or a transpose is off.",
     SYMPTOM),
    (r"non-broadcastable output", "", "column mixed with a flat array",
     "A column of shape (n, 1) meets a flat array of shape (n,), so NumPy broadcasts them to "
     "every pair, and that table does not fit back in. Keep both flat."),
    (r"could not be broadcast|could not broadcast", "", "shapes do not match",
     "`+`, `-`, `*` and `/` pair entries off one by one, so both sides need matching shapes. Is "
     "a slice, an axis or a transpose off, or is `*` standing where the matrix product belongs?",
     SYMPTOM),
    (r"same number of dimensions|concatenation axis|along dimension|^AxisError",
     "concatenate|stack|append|c_|r_",
     "pieces do not fit together",
     "Arrays joined side by side must all be tables with the same number of rows. A flat array "
     "of shape (m,) is not yet a column of shape (m, 1), and `vstack` joins below, not beside.",
     SYMPTOM),
    (r"Cannot cast ufunc|Integers to negative integer powers", "", "integer array",
     "This puts decimals into an array of integers, which cannot hold them. Start from floats, "
     "for example with `np.zeros` or `dtype=float`."),
    (r"bitwise_xor|for \^", "", "^ is not a power",
     "In Python `^` works on the bits of integers. A power is written `**`."),
    (r"must be square|at least two-dimensional", "", "not a square matrix",
     "`solve` and `inv` need a square matrix, and this is not one. X has m rows and n columns: "
     "which product of X with itself is n by n?"),
    (r"Singular matrix", "", "singular matrix",
     "This matrix has no inverse, because some of its rows or columns repeat the others. Check "
     "the order of the product, and that the ones column is there only once."),
    (r"^AxisError", "", "wrong axis",
     "This asks for an axis that the array does not have. A flat array has only axis 0; in a "
     "table, axis 0 runs down the rows and axis 1 along the columns."),
    (r"too many indices|invalid index to scalar|not subscriptable", "", "too many indices",
     "This indexes something with fewer dimensions than it expects. A flat array takes one "
     "index, and a single number or a function takes none."),
    (r"tuple index out of range", r"shape", "no such dimension",
     "A flat array has a shape of one entry, such as (5,), so it has no `shape[1]`."),
    (r"list assignment index out of range", "", "no such place in the list",
     "A list has only the places that it was made with, and an empty one has none. Grow it with "
     "`append`, or start from an array of the full length."),
    (r"^IndexError.*(out of bounds|out of range)", "", "index out of range",
     "An index runs past the end. Positions count from 0 to the length minus 1. Check that a "
     "loop over rows runs to m and one over columns to n, and that the row index comes first.",
     SYMPTOM),
    (r"Cannot interpret .* as a data type", "", "shape needs its own brackets",
     "A shape is one argument, so it needs brackets of its own: `np.zeros((2, 3))`."),
    (r"cannot reshape", "", "reshape to the wrong size",
     "The new shape does not hold the same number of entries. Take sizes from the arguments: "
     "they differ from call to call.",
     SYMPTOM),
    (r"^TypeError.*not callable", "", "not a function",
     "Round brackets call a function, and what stands before them is not one. Look for a missing "
     "`*`, for `( )` where `[ ]` or nothing belongs, or for a variable that took a function's "
     "name."),
    (r"^TypeError.*('builtin_function_or_method'|'method'|'function')", "", "function not called",
     "This calculates with a function itself and not with its result. Its `( )` are missing."),
    (r"^TypeError.*NoneType|^AttributeError.*NoneType", "", "a step returns None",
     "Something on this line is `None`. That is what a function with no `return` gives back."),
    (r"^(TypeError|AttributeError).*('list'|sequence)", "", slips.LIST.id, slips.LIST.message),
    (r"^UnboundLocalError", "", "variable used before it is set",
     "A variable is read before your function has given it a value. Set it first, above the loop."),
    (r"^NameError", "", "unknown name",
     "Your code uses a name that is not defined. Check its spelling and capitals against your "
     "parameters, and that you have run the cells above since the kernel started."),
    (r"^AttributeError", "", "unknown method",
     "This asks for a function or method that does not exist. Check its spelling."),
    (r"^TypeError.*argument", "", "wrong arguments in a call",
     "A function is called with arguments that it does not take. Check how many it wants, with "
     "`help`."),
    (r"^DivergenceError", "", "learning rate too large",
     "Descent diverges: the learning rate is too large for these features. Are they standardised "
     "by the time that descent sees them?"),
    (r"^FitError", "", "no single best fit",
     "The fit was refused. Check which columns you hand it, and that the ones column is there "
     "once."),
    (r"^ZeroDivisionError", "", "division by zero", "This divides by 0."),
    (r"^RecursionError", "", "function calls itself",
     "Your function calls itself without end. Did you mean to call another one?"),
    (r"MemoryError|array is too big", "", "huge array",
     "This asks for an array too large for memory. Check the sizes: the inputs here are tiny."),
    (r"^SystemExit", "", "exit in place of return",
     "Your function tries to stop Python. Hand the result back with `return`."),
    (r"^AskedForInput", "", "input() in an answer",
     "Your function waits for typing. Everything that it needs arrives in its arguments."),
    (r"^ValueError: (theta|X|y|predictions)\w* ", "", "wrong arguments in a call",
     "One of the course's functions refused its arguments. Check their order and their shapes."),
]  # fmt: skip


def location(outcome: Outcome) -> str:
    line = f"At {quoted(outcome.line)}: " if outcome.line else ""
    ours = re.match(r"(theta|X|y|predictions)\w* ", outcome.text)  # it says what to do
    about_shapes = re.search("shape|dimension|index|axis|matmul|square", outcome.text)
    if outcome.shapes and about_shapes and not ours:
        return f"{line}{outcome.shapes}."
    return f"{line}{quoted(f'{outcome.error}: {outcome.text}'.removesuffix('.'), 150)}."


def explain(outcome: Outcome) -> Finding | None:
    if outcome.uncalled:
        held = "A variable here holds a method and not its result."
        message = f"{held} Where it is set, `( )` is missing."
        return Finding("function not called", message, where=location(outcome))
    for error, line, *fields in EXPLANATIONS:
        if re.search(error, f"{outcome.error}: {outcome.text}") and re.search(line, outcome.line):
            return Finding(*fields)._replace(where=location(outcome))
    return None


def _first_error(attempt: Attempt) -> Findings:
    errors = [attempt.outcomes[i] for i in attempt.ordinary_failures if attempt.outcomes[i].error]
    yield from filter(None, map(explain, errors[:1]))


def error_with_one_cause(attempt: Attempt) -> Findings:
    return (finding for finding in _first_error(attempt) if finding.strength == CAUSE)


def error_with_many_causes(attempt: Attempt) -> Findings:
    return (finding for finding in _first_error(attempt) if finding.strength == SYMPTOM)
