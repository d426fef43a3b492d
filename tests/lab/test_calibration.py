import csv
import json
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from PIL import Image

import tilelab
from tests.lab.levels import JELLY, LINK, SCORE, TAP
from tilelab import TilelabError
from tilelab._lab.calibration import regression

GAMES = 200
PACK = [SCORE.replace(name=f"Meadow {n}", move_limit=n) for n in range(6, 18)]
UNSEEN = SCORE.replace(move_limit=9, goals={"score": 1300})


def players(level, attempts=2000):
    """They play at random, with a tenth more moves."""
    longer = level.replace(move_limit=round(1.1 * level.move_limit))
    return attempts, tilelab.playtest(longer, bot="random", games=attempts, seed=99).wins


@pytest.fixture(scope="module")
def results():
    return {level.name: players(level) for level in PACK}


@pytest.fixture(scope="module")
def model(results):
    return tilelab.calibrate(PACK, results, games=GAMES)


@pytest.fixture
def files(cli, results, model):
    Path("pack.jsonl").write_text("".join(json.dumps(level.to_dict()) + "\n" for level in PACK))
    rows = (f"{name};{attempts};{wins}\n" for name, (attempts, wins) in results.items())
    Path("results.csv").write_text("stage;num_attempts;num_success\nother;5;1\n" + "".join(rows))
    tilelab.save(UNSEEN, "new.toml")
    model.save("model.json")


def test_a_model_predicts_a_level_that_it_has_not_seen(model):
    attempts, wins = players(UNSEEN)
    result = tilelab.playtest(UNSEEN, games=GAMES, model=model)
    low, high = result.predicted_interval
    assert low < wins / attempts < high < low + 0.35 and not result.predicted_warnings
    assert abs(result.predicted - wins / attempts) < 0.06 < abs(result.win_rate - wins / attempts)
    assert model.levels == len(PACK) and model.error < model.baseline_error / 3


def test_the_held_out_figures_are_those_of_fits_without_each_point():
    chance = np.random.default_rng(1)
    groups = chance.normal(size=(12, 3)), chance.normal(size=(12, 2))
    values, variances = groups[0][:, 0] / 5 + chance.normal(0, 0.05, 12), np.full(12, 1e-3)
    whole = regression.fit(groups, values, variances)
    for n in 0, 7:
        others = np.arange(12) != n
        part = regression.fit([g[others] for g in groups], values[others], variances[others])
        row = np.concatenate([groups[0][n], groups[1][n], [1]])
        assert whole.held_out[n] == pytest.approx(row @ part.weights)
        variance = part.scatter + row @ part.covariance @ row
        assert whole.held_out_variances[n] == pytest.approx(variance)


def test_the_fit_is_the_same_on_any_executor(results, model):
    with ThreadPoolExecutor(3) as pool:
        assert tilelab.calibrate(PACK, results, games=GAMES, executor=pool) == model


def test_results_that_belong_to_other_levels_are_doubted(results):
    mixed = [results[PACK[n].name] for n in (5, 0, 11, 3, 9, 1, 7, 10, 2, 8, 6, 4)]
    found = tilelab.calibrate(PACK, dict(zip(results, mixed, strict=True)), games=GAMES)
    assert "no better than the players' mean" in found.warnings[-1]


def test_a_level_unlike_the_models_gets_a_warning_and_a_wide_interval(model):
    result = tilelab.playtest(JELLY, games=1, model=model)
    assert any("'jelly'" in warning for warning in result.predicted_warnings)
    assert np.ptp(result.predicted_interval) > 0.4


@pytest.mark.parametrize("level", [TAP, LINK], ids=["tap", "link"])
def test_the_other_families_can_be_fitted(level):
    pack = [level.replace(size=(4, 4 + 2 * (n % 3)), colors=2 + n % 4) for n in range(10)]
    wins = [tilelab.playtest(each, bot="player:0.3", games=300, seed=5).wins for each in pack]
    found = tilelab.calibrate(pack, {n: (300, won) for n, won in enumerate(wins, 1)}, games=GAMES)
    assert [point["wins"] for point in found.points] == wins and found.error < 0.08


def test_what_a_model_cannot_do_is_refused(results, model):
    with pytest.raises(TilelabError, match="10 levels, and these are for 9"):
        tilelab.calibrate(PACK[:9], results)
    with pytest.raises(TilelabError, match="one family"):
        tilelab.calibrate([*PACK, TAP.replace(name="tap")], results | {"tap": (9, 1)})
    with pytest.raises(TilelabError, match="fitted to swap levels, and this is a tap"):
        tilelab.playtest(TAP, model=model)
    with pytest.raises(TilelabError, match="without goals"):
        tilelab.playtest(SCORE.replace(goals=None), model=model)
    with pytest.raises(TilelabError, match="many deals"):
        tilelab.playtest(SCORE, model=model, same_deal=True)


def test_cancelling(results, model):
    (cancel := Event()).set()
    with pytest.raises(CancelledError):
        tilelab.calibrate(PACK, results, cancel=cancel)
    result = tilelab.playtest(SCORE, model=model, cancel=cancel)
    assert (result.complete, result.predicted) == (False, None)


def test_the_command_saves_a_model_and_a_plot(cli, files, model):
    line = f"calibrate pack.jsonl --results results.csv --games {GAMES} --out m.json"
    result = cli(f"{line} --plot plot.png --json")
    assert result.status == 0 and "not in the pack: 'other'" in result.err
    [found] = result.objects
    assert (found["levels"], found["error"]) == (len(PACK), model.error)
    assert Path("m.json").read_text() == Path("model.json").read_text()
    assert Image.open("plot.png").width > 500
    assert f"{100 * model.baseline_error:.1f} points" in cli(line).out


@pytest.mark.parametrize("name", ["results.csv", "pack.jsonl", "new.toml"])
def test_the_command_replaces_nothing_but_a_model(cli, files, name):
    before = Path(name).read_bytes()
    assert cli(f"calibrate pack.jsonl --results results.csv --out {name}").status == 2
    assert Path(name).read_bytes() == before


def test_every_report_of_a_playtest_has_the_prediction(cli, files, model):
    expected = tilelab.playtest(UNSEEN, games=1, model=model)
    line = "playtest new.toml --games 20 --model model.json --out all.jsonl"
    result = cli(f"{line} --csv all.csv --html all.html")
    for text in result.out, Path("all.html").read_text("utf-8"):
        assert f"{expected.predicted_interval[1]:.1%}" in text and "not a player's" not in text
    [row] = csv.DictReader(Path("all.csv").read_text("utf-8").splitlines())
    assert float(row["predicted"]) == expected.predicted
    band = "{:.3f}:{:.3f}".format(*expected.predicted_interval)
    resumed = cli(f"{line} --json --expect {band}")
    assert "earlier run" in resumed.err and resumed.objects[0]["in_band"]
    plain = cli("playtest new.toml --games 20 --out all.jsonl --json")
    assert "earlier run" not in plain.err and "predicted" not in plain.objects[0]


def test_tuning_aims_at_the_players(cli, files):
    line = "tune new.toml --win-rate 0.5 --vary moves,score --model model.json --games 500 --json"
    [found] = cli(line).objects
    attempts, wins = players(tilelab.Level(**found["level"]))
    assert found["reached"] and abs(found["predicted"] - 0.5) <= 0.03
    assert found["predicted_interval"][0] < wins / attempts < found["predicted_interval"][1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tilelab_model": 2}, "newer version"),
        ({"tilelab_model": None}, "not a model"),
        ({"weights": [1]}, "damaged"),
        ({"scatter": float("nan")}, "damaged"),
        ({"scatter": -1}, "damaged"),
        ({"centers": 3}, "damaged"),
    ],
)
def test_a_bad_model_is_refused(cli, files, change, message):
    Path("bad.json").write_text(json.dumps(json.loads(Path("model.json").read_text()) | change))
    result = cli("playtest new.toml --model bad.json")
    assert result.status == 2 and "bad.json: " in result.err and message in result.err
