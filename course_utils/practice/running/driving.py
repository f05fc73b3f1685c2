"""An answer that is not simply called, such as a class, as a function that can be."""

import inspect
from typing import Any

from ..authoring.exercise import Function
from ..authoring.source import functions_of
from .functions import names_used, plain_function
from .spies import package


def driven(use: Function | None, answer: Any) -> Any:
    """A function of a probe's arguments, which hands them and the answer to `use`."""
    if use is None or not callable(answer):
        return answer
    own = [] if package(answer) else functions_of(answer)
    # Among the answer's globals, an error is placed on the student's line and their libraries are
    # watched. With no source, it is neither quoted nor traced.
    make = eval("lambda use, it: lambda *args: use(it, *args)", own[0].__globals__ if own else {})
    function = make(use, answer)
    called = names_used(user) if (user := plain_function(use)) else []
    methods = (inspect.getattr_static(answer, name, None) for name in called)
    # As `functools.partial` says what it wraps: a method that a library's base class supplies.
    function.func = next((method for method in methods if package(method)), None)
    return function
