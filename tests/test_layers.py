"""Which part of the package may import which, and what each part needs installed."""

import ast
import graphlib
import importlib.util
import subprocess
import sys

import course_utils
from course_utils.shipped import PACKAGE

# A part may import only from the lines below its own. A module belongs to its longest match.
LAYERS = [
    {"browser"},
    {"__main__", "mine"},
    {"cli", "__init__"},
    {"classroom", "workspace"},
    {"classroom.sandbox", "practice.tutor", "fitting"},
    {"practice.keeping", "practice.sketch"},
    {"exercises", "practice.judge", "figures"},
    {"practice.challenges"},
    {"practice", "practice.diagnosis"},
    {"practice.running", "practice.feedback"},
    {"practice.authoring"},
    {"maths", "datasets", "notebook_files"},
    {"errors", "files", "pages", "shipped"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    """The full name of every module that it imports, at the top or inside a function."""
    path = MODULES[module]
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{base}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else base for name in names)


def part(module):
    names = module.split(".")[1:] or ["__init__"]
    return ".".join(names[:2]) if ".".join(names[:2]) in LEVEL else names[0]


def test_imports_run_downwards_only():
    pairs = {(part(a), part(b)) for a in MODULES for b in imports(a) if b in MODULES}
    assert ("exercises", "practice") in pairs
    assert {(a, b) for a, b in pairs if a != b and LEVEL[a] >= LEVEL[b]} == set()


def test_no_imports_run_in_a_circle():
    order = graphlib.TopologicalSorter({module: set(imports(module)) for module in MODULES})
    assert set(order.static_order()) >= set(MODULES)


def test_the_reference_libraries_are_never_imported():
    packages = {name.partition(".")[0] for module in MODULES for name in imports(module)}
    assert "numpy" in packages and not packages & {"sklearn", "statsmodels"}


def run_with_only(packages, code):
    """Run the code where nothing else but the standard library can be imported."""
    start = f"""
import sys

class Absent:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] not in {{*sys.stdlib_module_names, *{packages!r}}}:
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

sys.meta_path.insert(0, Absent())
"""
    run = subprocess.run([sys.executable, "-c", start + code], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


def test_the_mathematics_and_check_need_only_numpy_and_jinja():
    code = """
import numpy as np
import course_utils as cu
from course_utils.exercises import bank
from course_utils.practice.diagnosis.attempt import Attempt
from course_utils.practice.judge import judge
from course_utils.practice.running.key import Key
from course_utils.practice.running.observe import observe

X, y = cu.add_bias([1, 2, 3, 4]), [0, 1, 0, 1]
assert np.allclose(cu.fit_linear(X, y).theta, [0, 0.2]) and cu.fit_logistic(X, y).theta[1] > 0
for id, exercise in bank.exercises().items():
    exec(exercise.solution(), names := {"np": np})
    if not (feedback := cu.check(id, names[id])).passed:
        print(id, feedback.message)
        continue
    key = Key(exercise)
    for name, _, wrong in exercise.mistakes:
        record = observe(wrong if exercise.parameters else wrong(), key.inputs)
        assert judge(Attempt(key, record)).mistake == name
    assert feedback._repr_mimebundle_() and cu.hint(id)._repr_html_()
running_total = eval("lambda t, X: np.cumsum(X @ t)")  # with no source, on any Python
assert cu.check("predict", running_total).mistake == "rows affect one another"
mirrored = cu.check("sigmoid", lambda z: 1 / (1 + np.exp(z)))
page = mirrored._repr_mimebundle_()["text/html"]
assert mirrored.draw and "sign flipped" in page and "<img" not in page
assert cu.hint("fuel_heat").steps and "'pandas'" in cu.check("fuel_heat", print).message
assert cu.quiz("cost_function")._repr_html_() and cu.practice.File
"""
    assert run_with_only(["course_utils", "numpy", "jinja2", "markupsafe"], code) == (
        "whole_program This exercise needs a library that is not installed here. "
        "No module named 'pandas'.\n"
    )


def test_the_commands_help_waits_for_no_library_but_its_own():
    code = """
import sys
from course_utils.cli import app
app(["--help"], standalone_mode=False)
print("Loaded:", *sorted({"numpy", "pandas", "nbformat", "jinja2", "rich"} & sys.modules.keys()))
"""
    said = subprocess.check_output([sys.executable, "-c", code]).decode(errors="replace")
    assert "doctor" in said and said.split()[-1] == "Loaded:"


def test_nbgraders_hidden_test_does_not_wait_for_nbformat():
    code = "import sys, course_utils.classroom.hidden_test; print('nbformat' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_every_public_name_loads():
    assert all(getattr(course_utils, name).__name__ == name for name in course_utils.__all__)
    assert set(course_utils.__all__) <= set(dir(course_utils))
    assert not hasattr(course_utils, "no_such_name")
