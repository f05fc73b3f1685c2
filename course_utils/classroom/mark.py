"""What a student gets for one item."""

from dataclasses import dataclass, field


@dataclass
class Mark:
    """`points` is None where a person has to decide, and then `message` says why."""

    points: float | None = None
    message: str = ""
    mistake: str | None = None
    more: list[str] = field(default_factory=list)  # their line, and the other faults found
    put_right: list[str] = field(default_factory=list)  # earlier answers, so as to charge once
    code: str = ""  # the student's, for an answer that the grader runs
    written: str = ""  # the name of a written answer in the store; none if it is blank
    version: str = ""  # of a written answer
    absent: bool = False  # whether the notebook that would hold it was not handed in
    comment: str = ""  # the instructor's
    rubric: str = ""  # the lines that they chose, as marks.csv holds them
    by_hand: bool = False  # whether the instructor has replaced the grader's points

    @property
    def passed(self) -> bool:
        """Of the grader's own marks, each that is not a pass either waits or has a mistake."""
        return self.points is not None and not self.mistake

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """One that waits may yet be right, so only a pass is better."""
        return self.passed, self.points is None, self.points or 0


def blank() -> Mark:
    return Mark(0, "Not attempted.", "not attempted")
