"""What a Gradescope autograder does for one submission, in a container of its own."""

import json
import math
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from ..assignment import Assignment, load_assignment
from ..results_folder import STATE
from ..sandbox.confine import FULL, Walls
from ..sandbox.runner import NotConfined
from ..score_class import score_class
from ..score_notebook import Result
from ..submissions import Submission


def _days_late(metadata: dict[str, Any]) -> int:
    """The days begun since the last due date in the group. A user's own is an extension."""
    usual = metadata.get("assignment") or {}
    dues: list[Any] = [
        (user.get("assignment") or usual).get("due_date") for user in metadata.get("users") or [{}]
    ]
    if not metadata.get("created_at") or not all(dues):
        return 0
    over = datetime.fromisoformat(metadata["created_at"]) - max(map(datetime.fromisoformat, dues))
    return max(0, math.ceil(over / timedelta(days=1)))


def _score(assignment: Assignment, root: Path, logins: list[str], confined: bool) -> Result:
    """Gradescope may have no Landlock. Then the submission runs as a user who owns nothing."""
    results, private = root / "results", assignment.path.parent
    work = [(Submission.in_folder("student", root / "submission"), logins)]
    for folder in (results, private):
        folder.chmod(0o700)
    for walls in (FULL, Walls.USER | Walls.CALLS if confined else Walls.USER):
        try:
            return score_class(assignment, results / STATE, [private], walls, work)[0]
        except NotConfined as error:
            reason = error
    return Result(notes=[f"Not graded, through no fault of yours. Tell your instructor: {reason}"])


def run(file: Path, root: Path, confined: bool) -> None:
    """Grade root/submission, and write root/results/results.json."""
    file, root = file.resolve(), root.resolve()
    about = root / "submission_metadata.json"
    metadata = json.loads(about.read_bytes()) if about.exists() else {}
    logins = [user.get("email") or "" for user in metadata.get("users") or []]
    (root / "results").mkdir(exist_ok=True)
    assignment = load_assignment(file)
    result = _score(assignment, root, logins, confined)
    tests: list[dict[str, Any]] = []
    for item in assignment.items:
        if item.automatic and (mark := result.marks.get(item.id)):
            revisit = f" Revisit {item.revisit}." if mark.mistake and item.revisit else ""
            output = " ".join([mark.message, *mark.more]) + revisit
            score = {} if mark.points is None else {"score": mark.points}
            tests.append({"name": item.id, **score, "max_score": item.points, "output": output})
    # Gradescope has no empty score, so the output says when a 0 is not a grade.
    undecided = not result.marks or any("score" not in test for test in tests)
    notes = ["THIS SCORE IS NOT FINAL."] * undecided + result.notes
    days = _days_late(metadata)
    if late := days if assignment.by_day else min(days, 1):
        notes.append(assignment.late_note(late))
    total = assignment.total([test.get("score", 0) for test in tests], late)
    results = {"score": total, "output": "\n".join(notes), "tests": tests}
    (root / "results" / "results.json").write_text(json.dumps(results, indent=2), encoding="ascii")
