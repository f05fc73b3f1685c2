import os

import pytest

# Two test workers, and the kernels that they start, would fight over the cores with more.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

pytest_plugins = ["tests.homework", "tests.marking"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where .ci/run has the outside files a skipped test fails, so none goes missing unseen."""
    report = yield
    if report.skipped and os.environ.get("COURSE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"This may not skip here: {report.longrepr}"
    return report
