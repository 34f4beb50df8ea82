"""Operant conditioning. The sources give directions, not figures; exact values are worked out for our own tasks."""

from functools import partial

import pandas as pd

from humean.scenarios.reproduce import Above, Below, Difference, Mean, Near, Row, Run, at_round
from humean.scenarios.result import Result

thorndike = partial(Row, source='Thorndike, as told in Barrett, "Humean learning (how to learn)"')
notes = partial(Row, source="Lecture notes on reinforcement learning")
doya = partial(Row, source='Doya, "Metalearning and neuromodulation" (2002)')
ours = partial(Row, source="Our own prediction")

CATS, CATCHES = Run("law-of-effect"), Run("complete-failures")
EXTINCTION, CURRENT, BURROW = Run("lever-extinction"), Run("self-stimulation"), Run("preparatory-actions")
DOPAMINE, SEROTONIN = Run("dopamine-block"), Run("serotonin-depletion")


def rise(low: float, high: float) -> Mean:
    """In pressing, from one current to another."""

    def values(result: Result) -> pd.Series:
        pressing = result.series.pivot(index="replicate", columns="current", values="pressing")
        return pressing[high] - pressing[low]

    return Mean(CURRENT, values)


def evolved_discount(distance: int) -> Mean:
    return Mean(Run("burrow-patience", {"task.distance": distance, "rounds": 10}), "parameter.mouse.discount")


ROWS = [
    thorndike(
        "law-of-effect",
        "Fall in the escape time from the first trial to the thirtieth, in steps",
        Difference(at_round(CATS, "escape_time", 1), at_round(CATS, "escape_time", 30)),
        Near(20 - 49 / 30, resolution=4),
        published="falls",
        note="On trial n the urn holds n right balls and 19 wrong ones, so the mean time is (n + 19) / n.",
    ),
    thorndike(
        "law-of-effect-gradual",
        "Escape time on the fifth trial, on the way down",
        at_round(CATS, "escape_time", 5),
        Near(24 / 5, resolution=1),
        published="gradual",
    ),
    thorndike(
        "complete-failures",
        "Cats that never undo three catches in 100 trials",
        Mean(CATCHES, "complete_failure"),
        Near(0.0790620572, resolution=0.05),
        published="set aside",
        note="Nothing is learned before the first escape, so a Markov chain of random acts gives the exact share.",
    ),
    notes(
        "lever-acquisition",
        "Presses per step after 20 sessions with food; chance is 0.25",
        at_round(EXTINCTION, "pressing.actor-critic", 20),
        Above(0.75),
        published="is learned",
    ),
    notes(
        "lever-extinction",
        "Presses per step after 40 further sessions without food",
        at_round(EXTINCTION, "pressing.actor-critic", 60),
        Below(0.25),
        published="dies away",
    ),
    notes(
        "self-stimulation-rises",
        "Rise in presses per step from a current of 0 to 200",
        rise(0, 200),
        Above(0.4),
        published="rises",
    ),
    notes(
        "self-stimulation-levels-off",
        "Rise in presses per step from a current of 400 to 600",
        rise(400, 600),
        Below(0.06),
        published="levels off",
        note="Under a tenth of the first rise. It follows from our assumption that the worth of a current saturates.",
    ),
    notes(
        "preparatory-actions",
        "Episodes in which an actor-critic leaves the burrow, which is never paid",
        Mean(BURROW, "leaving.intact"),
        Above(0.9),
        published="are learned",
    ),
    ours(
        "preparatory-actions-lesioned",
        "The same with neither critic nor trace: chance",
        Mean(BURROW, "leaving.neither"),
        Near(0.5),
    ),
    ours("preparatory-actions-urn", "The same for an urn: chance", Mean(BURROW, "leaving.urn"), Near(0.5)),
    doya(
        "dopamine-block",
        "Presses per step after 20 sessions with dopamine blocked: chance",
        at_round(DOPAMINE, "pressing.blocked", 20),
        Near(0.25, resolution=0.05),
        published="carries the error",
    ),
    doya(
        "dopamine-restored",
        "The same, 20 sessions after the block is lifted",
        at_round(DOPAMINE, "pressing.blocked", 40),
        Above(0.75),
        published="carries the error",
    ),
    doya(
        "serotonin-depletion",
        "How much less often depleted mice leave scraps for a later meal than controls",
        Difference(Mean(SEROTONIN, "leaving.control"), Mean(SEROTONIN, "leaving.depleted")),
        Above(0.5),
        published="sets the time scale",
    ),
    ours(
        "burrow-patience",
        "The discount after ten generations with food four steps away, less that with two",
        Difference(evolved_discount(4), evolved_discount(2)),
        Above(0),
    ),
]
