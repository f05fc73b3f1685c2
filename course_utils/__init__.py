"""From Lines to Logits: the tested code behind the lessons. docs/api.md lists every name.

Each is loaded when it is first used, so that the mathematics and `check` need no pandas.
"""

import importlib
from typing import Any

_EXPORTS = {
    "maths.design": "add_bias powers standardize unscale",
    "maths.linear": "predict linear_cost linear_gradient ridge_gradient normal_equation "
    "stable_rate",
    "maths.logistic": "sigmoid logistic_cost logistic_gradient classify",
    "maths.descent": "Descent DivergenceError descend gradient_descent numerical_gradient",
    "maths.fit": "Fit",
    "maths.problem": "FitError",
    "maths.least_squares": "fit_linear",
    "maths.newton": "fit_logistic",
    "maths.metrics": "rmse r_squared accuracy confusion_matrix precision recall roc_curve auc",
    "maths.sampling": "folds split_rows",
    "practice.feedback": "Feedback",
    "practice.tutor": "check guess hint quiz solution",
    "workspace.progress": "progress",
    "datasets": "data_path load",
    "fitting.cells": "TableError",
    "fitting.reading": "TableWarning read_table",
    "fitting.analysis": "Analysis",
    "fitting.fit_table": "fit_table",
    "classroom.personal": "personal_rows",
    "classroom.selfcheck": "check_choice check_file check_form check_model",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name in ("mine", "practice"):  # a handout's sample input can be a cu.practice.File
        return importlib.import_module(f".{name}", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
