import gc
import weakref

import pytest
from support import uncompiled

import humean
from humean.model.engine import Engine
from humean.scenarios.reproduce import checking

TOPICS = ["machines", "oracles", "learning-to-learn", "fixation", "spreading"]


@pytest.mark.parametrize("topic", TOPICS)
def test_claims_hold_and_are_decided(topic):
    findings = checking.check(checking.select([topic]), workers=1)
    assert findings
    assert [(finding.row.name, finding.ours) for finding in findings if finding.verdict != "match"] == []


@pytest.mark.parametrize(
    "play",
    [
        lambda: humean.run("moran", {"replicates": 10}, workers=1),
        lambda: humean.invasion("moran", {"replicates": 10}, workers=1),
        lambda: humean.sweep("moran", {"sweep.replicates": [10]}, out="out", workers=1, report=False),
    ],
    ids=["run", "invasion", "sweep"],
)
def test_a_finished_model_frees_its_engine_at_once(play, monkeypatch):
    engines, start = [], Engine.__init__
    monkeypatch.setattr(
        Engine, "__init__", lambda self, *given: engines.append(weakref.ref(self)) or start(self, *given)
    )
    gc.disable()
    try:
        play()
        assert {engine() for engine in engines} == {None}
    finally:
        gc.enable()


def test_an_invasion_table_keeps_the_notes_that_bear_on_its_contests():
    changes = {"replicates": 2, "rounds": 1, "rules.mutant": {"kind": "win-stay-lose-shift", "share": 0.01}}
    win, nobody = sorted(humean.load("moran", changes).notes())
    with uncompiled():
        notes = humean.invasion("moran", changes, workers=1).notes
    assert ("is a win" in win, "Nobody holds" in nobody, win in notes, nobody in notes) == (True, True, True, False)
