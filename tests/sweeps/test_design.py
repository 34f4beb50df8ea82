import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

import humean
from humean.scenarios import catalogue
from humean.scenarios.overrides import parse_setting
from humean.scenarios.sweeps import sensitivity
from humean.scenarios.sweeps.design import Design
from humean.scenarios.sweeps.grid import Grid, as_text
from humean.scenarios.sweeps.plan import Plan
from humean.scenarios.sweeps.spans import Span
from humean.scenarios.toml_files import parse_toml


def columns(scenario):
    grid = Plan(humean.load(scenario)).grid
    return pd.DataFrame(grid.columns(range(len(grid))))


@pytest.mark.parametrize(
    ("key", "span", "expected"),
    [
        ("selection.intensity", {"from": 0, "to": 0.7, "step": 0.1}, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
        ("selection.intensity", {"from": 0.1, "to": 0.5, "count": 5}, [0.1, 0.2, 0.3, 0.4, 0.5]),
        ("selection.intensity", {"from": 0, "to": 1, "step": 0.4}, [0, 0.4, 0.8]),
        ("selection.intensity", {"from": 0, "to": 1, "step": "1/3"}, [0, 1 / 3, 2 / 3, 1]),
        ("selection.intensity", {"from": 3e-3, "to": 30, "count": 5, "scale": "Log"}, [0.003, 0.03, 0.3, 3, 30]),
        ("task.plays", {"from": 1, "to": 4, "count": 7, "scale": "log"}, [1, 2, 3, 4]),
        ("task.plays", {"from": 10, "to": 30, "step": 10}, [10, 20, 30]),
    ],
)
def test_ranges(kings, key, span, expected):
    column = columns(kings({key: span}))[key]
    assert column.tolist() == expected
    assert column.dtype == (np.int64 if key == "task.plays" else np.float64)


@settings(derandomize=True, deadline=None)
@given(st.integers(-999, 999), st.integers(1, 99), st.integers(1, 50), st.integers(0, 6))
def test_a_range_gives_the_decimals_that_one_would_type(first, step, steps, places):
    typed = [float(f"{first + n * step}e-{places}") for n in range(steps + 1)]
    for spacing in ({"step": float(f"{step}e-{places}")}, {"count": steps + 1}):
        assert Span.of({"from": typed[0], "to": typed[-1]} | spacing).values(False).tolist() == typed


def test_keys_work_quoted_or_not_and_the_last_changes_fastest(kings):
    quoted = tomllib.loads('"task.plays" = [1, 2]\n"rules.custom.forgetting" = { from = 0, to = 0.5, count = 2 }')
    bare = tomllib.loads("task.plays = [1, 2]\n[rules.custom.forgetting]\nfrom = 0\nto = 0.5\ncount = 2")
    expected = {"task.plays": [1, 1, 2, 2], "rules.custom.forgetting": [0, 0.5, 0, 0.5]}
    assert columns(kings(quoted)).to_dict("list") == columns(kings(bare)).to_dict("list") == expected
    for sweep in (quoted, bare):
        assert set(columns(humean.load(kings(sweep), {"sweep.task.plays": [7]}))["task.plays"]) == {7}


def test_keys_move_together(kings):
    sweep = {"together": [{"task.plays": [1, 2], "rounds": range(10, 30, 10)}], "seed": np.array([1, 2**62 + 1])}
    assert columns(kings(sweep)).to_numpy().tolist() == [[1, 10, 1], [1, 10, 2**62 + 1], [2, 20, 1], [2, 20, 2**62 + 1]]


def test_columns_are_typed_from_the_schema(kings):
    sweep = {
        "selection.intensity": [1, "1/2"],
        "rounds": [1e1],
        "task.fresh": [True],
        "task.reliability": [[0.9, 0.1]],
        "task.reliability[0]": [1],
        "rules.custom.initial": [1, [1, 2]],
    }
    table = columns(kings(sweep))
    assert [dtype.kind for dtype in table.dtypes] == list("fibOfO")
    assert table.iloc[-1].tolist() == [0.5, 10, True, "[0.9, 0.1]", 1.0, "[1, 2]"]
    assert list(table) == list(sweep)


@pytest.mark.parametrize("value", [[0.1, [1, 2]], {"kind": "ring", "a b": {"x": [True]}}, "ring", ['say "é"\n']])
def test_a_cell_can_be_given_to_set(value):
    assert parse_setting(f"key={as_text(value)}") == ("key", value)


@pytest.mark.parametrize("method", ["latin-hypercube", "sobol"])
def test_samples_fill_every_stratum_once(kings, method):
    sample = {
        "method": method,
        "count": 16,
        "selection.intensity": {"from": 1, "to": 2**16, "scale": "log"},
        "task.plays": {"from": 1, "to": 16},
        "selection.memory": ["keep", "fresh"],
    }
    table = columns(kings({"sample": sample}))
    assert sorted(np.log2(table["selection.intensity"]).astype(int)) == list(range(16)) == table["sample"].tolist()
    assert sorted(table["task.plays"]) == list(range(1, 17))
    assert table["selection.memory"].value_counts().tolist() == [8, 8]
    assert not table.equals(columns(kings({"sample": sample}, seed=4)))
    assert table.equals(columns(kings({"sample": sample | {"count": 32}})).head(16)) == (method == "sobol")


def test_sobol_indices_of_the_ishigami_function():
    keys = dict.fromkeys("xyz", {"from": -np.pi, "to": np.pi})  # noqa: RUF024
    design = Design.parse({"sample": {"method": "sobol", "count": 2048, "indices": True} | keys})
    grid = Grid(design, 1, dict.fromkeys(keys, float))
    table = pd.DataFrame(grid.columns(range(len(grid))))
    table = table.assign(measure="f", mean=np.sin(table.x) * (1 + 0.1 * table.z**4) + 7 * np.sin(table.y) ** 2)
    found = sensitivity.indices([table, table.assign(mean=1.0), table[1:]], list(keys), [], len(grid))
    of_x, of_y, of_xz = (1 + 0.1 * np.pi**4 / 5) ** 2 / 2, 49 / 8, 0.01 * np.pi**8 * 8 / 225
    variance = of_x + of_y + of_xz
    assert found["key"].tolist() == list("xyz")
    for index, parts in (("first", [of_x, of_y, 0]), ("total", [of_x + of_xz, of_y, of_xz])):
        assert (abs(found[index] - np.divide(parts, variance)) < found[f"{index}_margin"]).all()
        assert (found[f"{index}_margin"] < 0.1).all()


THOUSAND = {"from": 1, "to": 1000, "step": 1}


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        (None, "no [sweep] table"),
        ({}, "names no key"),
        ([1], "should be a table"),
        ({"task.plays": []}, "sweep.task.plays: this list is empty"),
        ({"task.play": [1]}, "did you mean 'plays'"),
        ({"task..plays": [1]}, "is not a key"),
        (parse_toml("rounds = [1.000, 2.000]", ""), "write 1 or 1_000"),
        ({"rules.kind": ["urn"]}, "a name of your own"),
        ({"title": ["a"]}, "unknown key 'title'"),
        ({"task.plays": 5}, "should be a list of values"),
        ({"task.plays": [1, None]}, "a swept value is"),
        ({"task.plays": [5, 0, 6]}, "at the point task.plays = 0: task.plays: should be greater"),
        ({"task.plays": [5, 5.0]}, "given twice"),
        ({"selection.intensity": [1, float("nan")]}, "finite"),
        ({"task.plays": [1], "task": {"Plays": [2]}}, "swept twice"),
        ({"task.reliability": [0.8, 0.6]}, "list of lists"),
        ({"task.plays": {"from": 1, "to": 5}}, "needs a `step`"),
        ({"task.plays": {"from": 1, "to": 5, "stp": 1}}, "did you mean 'step'"),
        ({"task.plays": {"start": 1, "stop": 5}}, "{ from = 0, to = 1, step = 0.1 }"),
        ({"task.plays": {"from": 5, "to": 1, "step": 1}}, "less than `to`"),
        ({"task.plays": {"from": 0, "to": 5, "count": 3, "scale": "log"}}, "task.plays.from: a logarithmic"),
        ({"together": {"task.plays": [1, 2], "rounds": [1]}}, "task.plays has 2, rounds has 1"),
        ({"sample": {"method": "sobol", "count": 100, "rounds": [1]}}, "power of two, such as 128"),
        (dict.fromkeys(["rounds", "seed", "task.plays", "selection.intensity"], THOUSAND), "1,000,000,000,000 points"),
        ({"selection.intensity": {"from": 0, "to": 1, "step": 1e-300}}, "the limit is 1,000,000"),
        ({"seed": range(10**12)}, "limit"),
        (
            {"population.size": [8, 6], "population.network.degree": [2, 6, 4]},
            "size = 6, population.network.degree = 6",
        ),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_played_or_stored(kings, played, sweep, message):
    with pytest.raises(humean.InputError) as caught:
        humean.sweep(kings(sweep), out="out", workers=1)
    assert message in str(caught.value)
    assert not played
    assert not Path("out").exists()


def test_a_swept_key_cannot_be_set(kings):
    with pytest.raises(humean.InputError, match="is swept"):
        humean.sweep(kings({"task.plays": [1]}), {"Task.Plays": 3}, out="out")
    with pytest.raises(humean.InputError, match="is swept"):
        humean.sweep(kings({"task.reliability": [[0.1, 0.2]]}), {"task.reliability[0]": 1}, out="out")


def test_a_run_is_the_base_point_and_says_so(kings, cli):
    task = {"kind": "oracles", "plays": 5}
    Path("s.toml").write_text(tomli_w.dumps(kings({"task.reliability": [[0.8, 0.5, 0.3], [1, 1, 1]]}, task=task)))
    result = humean.run("s.toml")
    assert result.replicates.equals(humean.run(kings(None)).replicates)
    assert "humean sweep" in result.notes[-1]
    assert "sweep" not in result.settings


@pytest.mark.parametrize("name", catalogue.files())
def test_any_scenario_reaches_the_workers_unchanged(name):
    scenario = humean.load(name, {"sweep": {"replicates": [1]}})
    expected = {key: value for key, value in scenario.table().items() if key in humean.model.setup.Setup.model_fields}
    assert Plan(scenario).recipe.setup({}).table() == expected
