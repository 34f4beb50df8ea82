"""Close-ups, as data for the browser to draw: a learner's urns and values, and the signalling map."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from humean.agents.rule import Rule
from humean.model.snapshot import Snapshot
from humean.model.tasks.signalling import Signalling
from humean.viz.families.signalling import messages
from humean.viz.live.run import Run
from humean.viz.palette import CATEGORY_COLOURS, rule_colours

Card = dict[str, Any]
MOST_SHOWN = 16  # actions, situations or signals on one card
MOST_NEIGHBOURS = 24
MOST_PARTS = 4


def learner(run: Run, node: int) -> dict[str, Any]:
    state, conditions = run.state, run.model.engine.conditions
    option, complete = int(state.options[0, node]), state.world.links.complete
    role = conditions.roles[node % len(conditions.roles)]
    facts: dict[str, Any] = {"role": role} if role else {}
    facts["score"] = state.scores[0, node] if run.round else "not played yet"
    facts |= {name: values[0, node] for name, values in state.traits(option).items()}
    held = [option]
    if conditions.reinforced:  # it draws another rule each round, so show all whose memory lasts
        offered = conditions.options_of(role)
        held = offered if len(offered) <= MOST_PARTS and len(run.model.states) == 1 and not state.task.fresh else []
    own = signal_map(state, node) if isinstance(state.task, Signalling) else _of_rules(run, node, held)
    neighbours = [] if complete else state.neighbours(node)
    return {
        "node": node,
        "label": str(state.labels[node]),
        "rule": int(state.rule_of_option[option]) if run.round or not conditions.reinforced else None,
        "facts": facts,
        "cards": [*_rule_choices(run, node), *own],
        "degree": state.size - 1 if complete else len(neighbours),
        "linked": np.array(neighbours, np.int32),
        "neighbours": [
            {"node": other, "rule": state.rule_of_option[state.options[0, other]], "score": state.scores[0, other]}
            for other in neighbours[:MOST_NEIGHBOURS]
        ],
    }


def _rule_choices(run: Run, node: int) -> Iterator[Card]:
    engine, colours = run.model.engine, rule_colours(run.scenario.rules)
    options, role = engine.conditions.options, node % len(engine.conditions.roles)
    for state in run.model.states[:MOST_PARTS] if engine.conditions.reinforced else ():
        offered = engine.conditions.options_of(engine.conditions.roles[role])
        chooser, minds = engine.conditions.choosers[state.problem][role], engine.program.choosers[state.problem][role]
        names = [" ".join([options[n].name, *(f"{k} {v:.3g}" for k, v in options[n].values.items())]) for n in offered]
        distinct = len({options[n].name for n in offered}) == len(offered)
        part = engine.conditions.problems[state.problem].name
        yield _chances(
            f"Which rule to use{_on(part)}",
            names,
            state.holding(np.array([node]))[0, offered],
            chooser.memory(minds, node),
            [colours[options[n].name] for n in offered] if distinct else CATEGORY_COLOURS,
        )


def _of_rules(run: Run, node: int, options: list[int]) -> Iterator[Card]:
    conditions = run.model.engine.conditions
    for state, option in itertools.product(run.model.states[:MOST_PARTS], options):
        (rule, minds), part = state.seated(option), conditions.problems[state.problem].name
        names, memory, situations = state.task.action_names(), rule.memory(minds, node), rule.seats[0].situations
        if type(rule.rule).choose is not Rule.choose and len(names) > 1:
            chances = rule.probabilities(minds, np.array([node]), run.round)[0]
            title = f"What {conditions.options[option].name} would choose{_on(part)}"
            if situations == 1:
                yield _chances(title, names, chances[0], memory, CATEGORY_COLOURS)
            else:
                yield _grid(title, _situations(situations), names, chances)
        if len(options) == 1:
            yield from _remembered(memory, names, situations)


def _on(part: str) -> str:
    return f" on {part}" if part else ""


def _situations(count: int) -> list[str]:
    return [f"situation {n}" for n in range(min(count, MOST_SHOWN))]


def _chances(
    title: str, names: Sequence[str], chances: np.ndarray, memory: dict[str, np.ndarray], colours: Sequence[str]
) -> Card:
    """An urn if the chances are in proportion to remembered weights, and otherwise bars."""
    weights = memory.get("weights", np.empty(0))
    urn = weights.shape == chances.shape and np.allclose(weights, chances * weights.sum())
    shown = sorted(np.argsort(-chances, kind="stable")[:MOST_SHOWN].tolist())
    rows = [
        {"name": names[n], "chance": chances[n], "colour": colours[n % len(colours)], "weight": urn and weights[n]}
        for n in shown
    ]
    more = f" (the likeliest {MOST_SHOWN} of {len(chances):,})" if len(chances) > MOST_SHOWN else ""
    return {"type": "urn" if urn and not more else "bars", "title": title + more, "rows": rows}


def _remembered(memory: dict[str, np.ndarray], actions: list[str], situations: int) -> Iterator[Card]:
    facts = {}
    for name, values in memory.items():
        if situations > 1 and values.ndim == 2 and values.shape[1] == len(actions):
            yield _grid(name.capitalize(), _situations(situations), actions, values)
        elif values.size:
            shown = values.ravel()[:MOST_SHOWN].tolist()
            facts[name.replace("_", " ")] = [*shown, "…"] if values.size > MOST_SHOWN else shown
    if facts:
        yield {"type": "facts", "title": "What it remembers", "facts": facts}


def _grid(title: str, rows: Sequence[str], columns: Sequence[str], values: np.ndarray) -> Card:
    shown = values[:MOST_SHOWN, :MOST_SHOWN]
    more = f" (the first {shown.shape[0]} × {shown.shape[1]})" if shown.shape != values.shape else ""
    names = {"rows": rows[:MOST_SHOWN], "columns": columns[:MOST_SHOWN]}
    return {"type": "grid", "title": title + more, "values": shown.tolist()} | names


def signal_map(state: Snapshot, node: int | None = None) -> Iterator[Card]:
    task = state.task
    assert isinstance(task, Signalling)
    sending, receiving = task.signal_map(state, node=node)
    signals, places = sending.shape[2], len(sending)
    if max(*sending.shape[1:], *receiving.shape) > MOST_SHOWN:
        states, names = [f"state {n}" for n in range(sending.shape[1])], [str(n) for n in range(signals)]
        yield _grid(
            "Chance of each signal" if places == 1 else "Chance of the first sender’s signals",
            states,
            names,
            sending[0],
        )
        return
    labels = ["".join(map(str, team)) for team in np.ndindex((signals,) * places)]
    yield {
        "type": "map",
        "title": _map_title(state, task, node),
        "headings": ["state", "signal" if places == 1 else "signals", "act"],
        "labels": labels,
        "sending": messages(sending).tolist(),
        "receiving": receiving.tolist(),
        "colours": CATEGORY_COLOURS,
    }


def _map_title(state: Snapshot, task: Signalling, node: int | None) -> str:
    one_role = len(state.engine.conditions.roles) == 1
    if state.size == task.default_size() and not one_role:
        return "What is sent in each state, and done on hearing it"
    if node is None:
        return "The mean of everybody’s habits"
    return "Its habits" if one_role else "Its habits; in a role that it lacks, the mean"
