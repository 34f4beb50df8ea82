"""`stored-v1` is what 0.1.0 wrote, less reports and a journal; `stored-v2` is format 2. Never make them anew."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import uncompiled

import humean
from humean.scenarios.sweeps import code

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
    with pytest.raises(
        humean.InputError, match=r"format 1, and only the humean that began it.*untouched.*another folder"
    ):
        humean.sweep("out/scenario.toml", out="out", workers=1)
    assert before == {path: path.read_bytes() for path in Path("out").rglob("*.*")}


def test_a_sweep_of_this_format_by_another_model_is_not_added_to(monkeypatch):
    with uncompiled():
        humean.sweep(STORED / "reworded-sweep/scenario.toml", out="out", workers=1, report=False)
    monkeypatch.setattr(code, "_our_fingerprint", lambda: "another")
    with pytest.raises(humean.InputError, match="another version of humean's model"):
        humean.sweep("out/scenario.toml", out="out", workers=1)


@pytest.mark.parametrize("name", ["stored-v1/letters", "stored-v1/square-edge-list", "stored-v2/matrix"])
def test_a_stored_run_keeps_its_meaning_when_run_or_saved_again(name):
    result = humean.read(folder := STORED.parent / name)
    result.save("copy")
    with uncompiled():
        for source in result.scenario, folder / "scenario.toml", "copy/scenario.toml":
            again = humean.run(source, workers=1)
            for table, rows in result.details.items():
                pd.testing.assert_frame_equal(again.details[table], rows)


def test_a_run_that_diverged_opens_and_stops_only_when_run():
    result = humean.read(STORED / "diverged")
    assert result.plot().axes
    assert "dwarfs every outcome" in result.report()
    with uncompiled(), pytest.raises(humean.InputError, match="learning diverged"):
        humean.run(STORED / "diverged/scenario.toml", workers=1)


def test_a_sweep_of_what_is_now_refused_runs_as_it_did():
    stored = humean.read(STORED / "reworded-sweep")
    with uncompiled():
        again = humean.sweep(stored.folder / "scenario.toml", out="again", workers=1, report=False)
    pd.testing.assert_frame_equal(again.replicates[stored.measures], stored.replicates[stored.measures])


def test_an_invasion_table_is_made_again():
    with uncompiled():
        again = humean.invasion(STORED / "invasion/scenario.toml", workers=1)
    pd.testing.assert_frame_equal(again.pairs, pd.read_parquet(STORED / "invasion/invasion.parquet"))


@pytest.mark.parametrize("record", [None, "[]", '{"format_version": 1}', '{"format_version": 2, "versions": {}}'])
def test_only_a_scenario_beside_a_record_of_format_1_is_reworded(record):
    shutil.copy(STORED / "letters/scenario.toml", ".")
    if record:
        Path("run.json").write_text(record)
    with pytest.raises(humean.InputError, match="'CS' may be one cue or 2"):
        humean.load("scenario.toml")


@pytest.mark.parametrize("name", ["sweep.json", "scenario.toml", "replicates.parquet", "summary.parquet"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text(json.dumps({"format_version": 1}))])
def test_damage_to_a_sweep_is_named(name, damage):
    shutil.copytree(STORED / "sweep", "out")
    damage(Path("out", name))
    with pytest.raises(humean.InputError, match=name.replace("sweep.json", r"(sweep|run)\.json")):
        humean.read("out").summary("success")
