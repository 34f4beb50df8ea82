"""`stored-v1` holds what version 0.1.0 wrote, less the reports. Never make it anew."""

import json
import shutil
from pathlib import Path

import pytest

import humean

STORED = Path(__file__).parent / "stored-v1"


def test_a_run_from_before_theory_was_stored_opens():
    result = humean.read(STORED / "lone-run")
    assert result.summary().loc["success", ["mean", "n"]].tolist() == pytest.approx([0.75, 4])
    assert result.scenario.task.kind == "fixed-box"
    assert not result.theory.measures


def test_a_run_opens_whole():
    result = humean.read(STORED / "network-run")
    assert result.summary().loc["success", ["mean", "n"]].tolist() == pytest.approx([67 / 96, 3])
    assert result.series["round"].tolist() == [1, 2, 3, 4] * 3
    assert result.details["learners"]["node"].tolist() == list("abcd")
    assert (len(result.details["edges"]), result.scenario.size) == (4, 4)
    assert result.notes == ["Changed from the scenario as written: rounds = 4."]
    assert "Beggs" in result.report()


def test_a_sweep_opens_whole():
    result = humean.read(STORED / "sweep")
    assert result.keys == ["task.plays", "population.network.path"]
    assert result.summary("success")["mean"].tolist() == pytest.approx([94 / 144, 90 / 144, 98 / 144, 97 / 144])
    assert (len(result.replicates), len(result.series), len(result.failures), result.notes) == (12, 36, 0, [])
    assert humean.load(STORED / "sweep/scenario.toml").sweep["task.plays"] == [2, 4]


def test_a_sweep_by_another_version_is_not_added_to_and_stays_as_it_is():
    shutil.copytree(STORED / "sweep", "out")
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*")}
    with pytest.raises(humean.InputError, match=r"another version of humean's model.*untouched.*another folder"):
        humean.sweep("out/scenario.toml", out="out", workers=1)
    assert before == {path: path.read_bytes() for path in Path("out").rglob("*.*")}


@pytest.mark.parametrize("name", ["sweep.json", "scenario.toml", "replicates.parquet", "summary.parquet"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text(json.dumps({"format_version": 1}))])
def test_damage_to_a_sweep_is_named(name, damage):
    shutil.copytree(STORED / "sweep", "out")
    damage(Path("out", name))
    with pytest.raises(humean.InputError, match=name.replace("sweep.json", r"(sweep|run)\.json")):
        humean.read("out").summary("success")
