"""What a learner calls in a notebook: check, hint, solution, quiz and guess."""

import logging
import re
import time
from dataclasses import dataclass, replace
from typing import Any

from ..exercises import bank
from ..pages import render
from .authoring.exercise import Exercise
from .authoring.quiz import Quiz, Trial
from .challenges.challenge import Challenge
from .diagnosis import progress
from .diagnosis.attempt import Attempt, Live
from .feedback import Feedback
from .judge import judge
from .keeping import passes
from .running.driving import driven
from .running.functions import plain_function
from .running.key import key_of
from .running.observe import STOPPED, observe
from .running.plots import quiet
from .running.tracing import traced
from .sketch import sketch

SECONDS = 0.6  # after which a check only makes its last quick tries


def check(id: str | Exercise, answer: Any) -> Feedback:
    """Try an answer, and say whether it is right or which mistake it makes. Never raises."""
    if not isinstance(id, str | Exercise):
        message = 'The exercise\'s name comes first, in quotes: `check("predict", predict)`.'
        return Feedback("", "unchecked", message)
    name = id if isinstance(id, str) else id.id
    try:
        if isinstance(task := _find(id), Challenge):
            from .challenges.verdict import verdict  # here, as it needs pandas

            feedback = verdict(task, answer)
        else:
            feedback = _teach(task, answer)
        said = _keep(feedback, task, answer)
        return feedback.adding(said) if said else feedback
    except bank.UnknownId as error:
        return Feedback(name, "unchecked", str(error))
    except ModuleNotFoundError as error:
        message = f"This exercise needs a library that is not installed here. {error}."
        return Feedback(name, "unchecked", message)
    except Exception as error:
        logging.getLogger(__name__).exception("Checking %s failed.", name)
        message = "This is a fault in the course's code, and not in your answer. Please report it."
        return Feedback(name, "unchecked", message, detail=f"{type(error).__name__}: {error}")


def _attempt(exercise: Exercise, answer: Any) -> Attempt:
    deadline, key = time.process_time() + SECONDS, key_of(exercise)
    answer = driven(exercise.use, answer)
    record = observe(answer, key.inputs, key.terms)
    finished = all(outcome.kind not in STOPPED for outcome in record.outcomes)
    function = plain_function(answer) if record.is_function and finished else None
    if not function or key.accepts(record):
        return Attempt(key, record)
    live = Live(quiet(function), bank.exercises(), _check, deadline)
    return Attempt(key, record, live, traced(answer, key, record))


def _check(exercise: Exercise, answer: Any) -> Feedback:
    return judge(_attempt(exercise, answer))


def _teach(exercise: Exercise, answer: Any) -> Feedback:
    """The judgement, with what has got better since the last one, and a picture."""
    feedback = judge(attempt := _attempt(exercise, answer))
    nearer = progress.since_last(attempt, feedback)
    return replace(
        feedback, nearer=nearer, draw=sketch(attempt) if feedback.status == "wrong" else None
    )


def _keep(feedback: Feedback, task: Exercise | Challenge, answer: Any) -> str:
    """Store a pass. Returns what the learner must be told about what is kept, if anything."""
    if task is not bank.tasks().get(task.id):  # an instructor's own
        return ""
    if not (isinstance(task, Exercise) and task.parameters):
        return passes.record(task.id) if feedback.passed else ""
    if feedback.passed:
        return passes.keep(task, answer)
    if feedback.status == "wrong" and passes.answer_to(task).function:
        return f"Until this passes, `mine.{task.id}` runs your earlier answer."
    return ""


def _find(id: str | Exercise) -> Exercise | Challenge:
    return id if isinstance(id, Exercise) else bank.find(id, bank.tasks())


@dataclass(frozen=True, repr=False)
class Hints:
    steps: list[str]

    def _repr_html_(self) -> str:
        return render("hints", steps=self.steps)

    def __repr__(self) -> str:
        return "\n".join(f"Hint {number}: {step}" for number, step in enumerate(self.steps, 1))


def hint(id: str | Exercise) -> Hints:
    """Two or three hints, gentlest first, each behind a click."""
    return Hints(list(_find(id).hints))


@dataclass(frozen=True, repr=False)
class Solution:
    text: str

    def __repr__(self) -> str:
        return self.text


def solution(id: str | Exercise) -> Solution:
    """The reference that `check` compares with. It gets its steps from `mine`."""
    if isinstance(task := _find(id), Challenge) or task is not bank.tasks().get(task.id):
        return Solution(task.solution())
    text = own = task.solution(defined=task.steps)
    for step in task.steps:
        text = re.sub(rf"(?<![\w.])(?={step.id}\()", "mine.", text)
    return Solution(own if text == own else f"from course_utils import mine\n\n\n{text}")


def quiz(id: str) -> Quiz:
    """A lesson's questions. Click an option to see whether it is right, and why."""
    return bank.find(id, bank.quizzes())


def guess(id: str, *results: object) -> Trial:
    """A question whose results, which are lines of text or pictures, show once it is answered."""
    return Trial(bank.find(id, bank.guesses()), results)
