"""Every rule × task × selection that makes sense, at three shapes and three numbers of actions; the worst first.

    python benchmarks/everywhere.py [--quick] [--rules KIND...] [--tasks KIND...] [--selections KIND...]

Each case is timed on one core through Python, and set against the urn on a bandit at the same shape and number of
actions. A task with several choices a play is counted by the choice. Then each rule is timed through the other
interfaces. The whole grid compiles for about half an hour; `--quick` varies one of rule, task and selection at a time.
"""

import argparse
import itertools
import math
import tempfile
from pathlib import Path
from typing import Any

import mesa
import numpy as np
from timing import command, heading, row, seconds

import humean
from humean.model.selection import Selection

SHAPES = {
    "one learner": {"replicates": 1, "population": {"size": 1}},
    "many of a few": {"replicates": 200, "population": {"size": 10}},
    "one large": {"replicates": 1, "population": {"size": 20_000, "network": {"kind": "ring", "degree": 4}}},
}
LONG_ENOUGH = 0.05  # seconds


def task_with(kind: str, actions: int) -> dict[str, Any] | None:
    chances = np.linspace(0.2, 0.8, actions).tolist()
    sized = {
        "fixed-box": {"boxes": actions},
        "random-box": {"boxes": actions},
        "bandit": {"means": chances},
        "oracles": {"reliability": chances},
        "matrix-game": {"payoffs": np.eye(actions).tolist()},
        "signalling": {"states": actions},
        "mixture": {
            "parts": {"box": {"kind": "fixed-box", "boxes": actions}, "arms": {"kind": "bandit", "means": chances}}
        },
    }
    if kind == "conditioning":
        return {"kind": kind, "groups": {"it": ["5A+", "!5AB+/5C-"]}} if actions == 2 else None
    return {"kind": kind, "plays": 20} | sized.get(kind, {}) if kind in sized or actions == 2 else None


def scenario_of(rule: str, task: str, selection: str, shape: str, actions: int) -> humean.Scenario | None:
    if (table := task_with(task, actions)) is None or (
        task == "signalling" and actions == 100 and shape == "one large"
    ):
        return None
    entry = {"kind": rule} | ({"probabilities": [1 / actions] * actions} if rule == "fixed" else {})
    keys = {"seed": 1, "points": 2, "task": table, "rules": {"a": entry, "b": entry}, "selection": selection}
    if shape == "one learner" and task in ("matrix-game", "signalling"):
        keys["population"] = {"size": 2}
    try:
        return humean.load(SHAPES[shape] | keys)
    except humean.InputError:
        return None


def long_enough(scenario: humean.Scenario) -> tuple[humean.Scenario, float]:
    """The scenario with enough rounds to time, and the nanoseconds that a choice takes."""
    rounds = 1  # after the first, which compiles
    while True:
        scenario = scenario.replace(rounds=1 + rounds)
        model = scenario.model(workers=1)
        model.step()
        if (time := seconds(model.run_model)[0]) > LONG_ENOUGH:
            return scenario, time * 1e9 / (scenario.replicates * scenario.size * rounds * scenario.task.effort)
        rounds = math.ceil(rounds * min(100, 1.5 * LONG_ENOUGH / time))


def grid(options: argparse.Namespace) -> None:
    combinations = list(itertools.product(options.rules, options.tasks, options.selections))
    if options.quick:
        usual = ("urn", "bandit", "none")
        near = [case for case in combinations if sum(a != b for a, b in zip(case, usual, strict=True)) <= 1]
        combinations = near + [case for case in combinations if case[1:] == ("conditioning", "none")]
    cases = []
    for shape, actions in itertools.product(SHAPES, (2, 10, 100)):
        urn = long_enough(scenario_of("urn", "bandit", "none", shape, actions))[1]
        for combination in combinations:
            if scenario := scenario_of(*combination, shape, actions):
                time = long_enough(scenario)[1]
                cases.append([time / urn, time, *combination, shape, actions])
    heading("times the urn", "ns a choice", "rule", "task", "selection", "shape", "actions")
    for case in sorted(cases, reverse=True)[: options.most]:
        row(case)
    print(f"\n{sum(case[0] > 5 for case in cases)} of {len(cases)} cases cost more than 5 times the urn.")


def interfaces(rule: str, folder: Path) -> None:
    if not (scenario := scenario_of(rule, "bandit", "fermi", "many of a few", 10)):
        return
    scenario = long_enough(scenario)[0]
    scenario = scenario.replace(rounds=20 * scenario.rounds, points=100)
    (file := folder / f"{rule}.toml").write_text(scenario.to_toml())
    swept = scenario.replace(rounds=scenario.rounds // 4, sweep={"selection.intensity": [1, 2, 3, 4]})
    times = [
        seconds(lambda: humean.run(scenario, workers=1))[0],
        command("run", file, "--json", "--workers", 1)[0],
        seconds(lambda: humean.sweep(swept, out=folder / rule, workers=1))[0],
    ]
    model = scenario.replace(replicates=20).model(workers=1)
    agents = model.agents
    stepped = seconds(lambda: agents.shuffle_do("step"), repeats=5)[0] / len(agents) / scenario.task.plays
    lone = humean.LoneLearner(mesa.Model(rng=1), scenario.rules["a"].rule, 10)
    alone = seconds(lambda: [lone.learn(lone.choose() / 10) for _ in range(10_000)], repeats=2)[0] / 10_000
    row([rule, *(time * 1e9 / scenario.plays for time in times), round(stepped * 1e9), round(alone * 1e9)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, family in {"rules": humean.Rule, "tasks": humean.Task, "selections": Selection}.items():
        parser.add_argument(f"--{name}", nargs="+", default=list(family.kinds), metavar="KIND")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--most", type=int, default=40, help="how many of the worst cases to print")
    options = parser.parse_args()
    grid(options)
    heading("ns a play with", "Python", "command", "sweep", "agent.step()", "LoneLearner")
    with tempfile.TemporaryDirectory() as scratch:
        for rule in options.rules:
            interfaces(rule, Path(scratch))
