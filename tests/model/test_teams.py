"""A lone pair held in registers plays exactly as it does where it lies."""

import pandas as pd
import pytest
from support import finished, uncompiled

from humean.agents import memory
from humean.agents.rules import Urn
from humean.model.engine import stages


class Tallying(Urn):
    """Stores something as it chooses, and remembers across situations."""

    asked = memory.number()
    plays = memory.number("learner")

    def choose(self):
        self.asked += 1
        return self.random.in_proportion(self.weights)

    def learn(self, action, payoff):
        self.plays += 1
        self.weights[action] += payoff * self.asked / self.plays


class Generalising(Urn):
    """Reaches into another situation, which a window cannot show."""

    def learn(self, action, payoff):
        self.weights[action] += payoff
        self.facing(0).weights[action] += payoff / 2


SIGNALLING = {"kind": "signalling", "plays": 9}
TUNED = {"kind": "urn", "forgetting": {"low": 0, "high": 0.5}}
CASES = {
    "signalling": (True, {"task": SIGNALLING | {"noise": 0.1}, "rules": {"it": "tallying"}}),
    "two rules": (
        True,
        {
            "task": {"kind": "matrix-game", "payoffs": [[3, 0], [5, 1]], "plays": 9},
            "rules": {"custom": TUNED, "hasty": "win-stay-lose-shift"},
        },
    ),
    "another situation": (False, {"task": SIGNALLING, "rules": {"it": "generalising"}}),
}


@pytest.mark.parametrize(("vectorised", "table"), CASES.values(), ids=CASES)
def test_a_team_in_registers_equals_one_in_place(vectorised, table, monkeypatch):
    table = table | {"replicates": stages.LANES + 3, "rounds": 3}
    compiled = finished(**table)
    assert stages.staging(compiled.engine.conditions, True).function.__globals__["HELD"] == vectorised
    monkeypatch.setattr(stages, "MOST_HELD", 0)
    with uncompiled():
        in_place = finished(**table)
        expected = in_place.series_table()
    pd.testing.assert_frame_equal(compiled.series_table(), expected, check_exact=True)
    assert (compiled.engine.world.cells.view(int) == in_place.engine.world.cells.view(int)).all()
