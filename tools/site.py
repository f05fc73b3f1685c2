"""Build the course's site in build/site: uv run --group site python -m tools.site"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from course_utils.practice.feedback import RECORD

ROOT = Path(__file__).parents[1]
BUILD = ROOT / "build"
CONTENTS = {
    "Lessons": [
        "notebooks/course_map", "notebooks/[01]*", "notebooks/challenge*",
        "notebooks/more_practice", "notebooks/libraries", "notebooks/glossary",
    ],
    "Manual": [
        "docs/learning", "docs/fitting", "docs/teaching", "docs/grading", "docs/hosting",
        "docs/writing", "docs/api", "docs/architecture", "docs/benchmarks", "data/README",
        "CHANGELOG",
    ],
    "Four-week unit": ["teaching/README", "teaching/project"],
}  # fmt: skip
WORDING = {
    "Run this cell to get the sliders.": "The sliders work in JupyterLab. They start here.",
    ", as yours has not passed yet": "",
    ", as yours have not passed yet": "",
    ".ipynb#Lesson-": ".ipynb#lesson-",
}


def from_npm(package: str, version: str) -> Path:
    prefix = BUILD / "npm" / f"{package}-{version}"
    if not (folder := prefix / "node_modules" / package).exists():
        command = [shutil.which("npm") or "npm", "install", "--silent", "--prefix", str(prefix)]
        subprocess.run([*command, f"{package}@{version}"], check=True)
    return folder


def _for_reading(app: Any, name: str, source: list[str]) -> None:
    """Change what is shown. The files that readers download stay as they are."""
    if name == "README":
        for caption, pages in CONTENTS.items():
            options = [":hidden:", ":glob:", f":caption: {caption}", ""]
            source[0] += "\n".join(["", "```{toctree}", *options, *pages, "```", ""])
    if name.startswith("notebooks/"):
        text = source[0]
        for in_jupyter, here in WORDING.items():
            text = text.replace(in_jupyter, here)
        notebook = json.loads(text)
        notebook["cells"] = [c for c in notebook["cells"] if not c["id"].startswith("progress")]
        for cell in notebook["cells"]:
            cell["outputs"] = [
                o
                for o in cell.get("outputs", [])
                if o.get("data", {}).pop(RECORD, {}).get("status") != "blank"
            ]
            if cell["cell_type"] != "code":
                del cell["outputs"]
        source[0] = json.dumps(notebook)


def setup(app: Any) -> None:
    app.connect("source-read", _for_reading)


def build() -> Path:
    source, site = BUILD / "source", BUILD / "site"
    for folder in (source, site):
        shutil.rmtree(folder, ignore_errors=True)
    for name in ("notebooks", "docs", "data", "teaching"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns(".*"))
    for name in ("README.md", "CHANGELOG.md", "LICENSE", "LICENSE-TEXT", "CITATION.cff"):
        shutil.copy(ROOT / name, source)
    shutil.copytree(ROOT / "tools" / "site_theme", source, dirs_exist_ok=True)
    shutil.copy(from_npm("mathjax", "3.2.2") / "es5" / "tex-svg-full.js", source / "static")
    sphinx = [sys.executable, "-m", "sphinx", "-q", "-W", "-d", str(source / ".trees")]
    subprocess.run([*sphinx, str(source), str(site)], check=True, cwd=ROOT)
    shutil.copy(site / "README.html", site / "index.html")
    return site


if __name__ == "__main__":
    print(f"Open {build() / 'index.html'}")
