"""Learning that runs away is refused by the model, which every interface advances."""

import pytest
from support import finished, refusal, uncompiled

from humean.agents.errors import InputError


def design(*phases):
    return {"kind": "conditioning", "groups": {"g": list(phases)}}


def test_a_rate_that_must_diverge_is_refused_before_the_run():
    for rate in (0.9, {"low": 0.1, "high": 0.9}):
        message = refusal(task=design("3ABC+"), rules={"cell": {"kind": "td", "rate": rate}})
        assert message.startswith("rules.cell: on the trial 'ABC+', rate × the number of cues is 2.7")


SWELLS = {"kind": "td", "rate": 0.7, "trace": 0}  # with two cues its errors reach 353, and later die away


@pytest.mark.parametrize(
    "task", [design("150AB+"), {"kind": "mixture", "parts": {"pavlov": design("30AB+")}}], ids=["alone", "mixed"]
)
def test_a_run_that_diverges_is_stopped(task):
    with pytest.raises(InputError, match=r"^rules\.cell\.rate: learning diverged"):
        finished(1, task=task, rules={"calm": "td", "cell": SWELLS}, population={"size": 2})


@pytest.mark.parametrize("trials", [2, 2000], ids=["large", "overflowing"])
def test_microstimuli_that_diverge_are_stopped(trials):
    rule = {"kind": "td", "representation": "microstimuli", "rate": 1, "width": 1, "decay": 0.5}
    with pytest.raises(InputError, match="learning diverged"):
        finished(1, task=design(f"{trials}AB+"), rules={"cell": rule})


def test_large_errors_with_a_reason_are_not_divergence():
    """Three cues that each predict 100 meet an outcome of −100; then an event makes every outcome small."""
    events = [{"round": 2, "task": {"groups": {"g": ["ABC+0.1"]}}}]
    task = design("9A+100/9B+100/9C+100", "ABC+-100") | {"delay": 1}
    with uncompiled():
        laboratory = finished(1, task=task, rules={"cell": {"kind": "td", "rate": 0.3}}, rounds=2, events=events)
    trained = 100 * (1 - 0.7**9)
    punished = trained + 0.3 * (-100 - 3 * trained)
    assert laboratory.measures["strength.cell.g.A"][0] == pytest.approx(punished + 0.3 * (0.1 - 3 * punished))
