"""The edits behind Design's controls, without a browser."""

import json
from collections import Counter
from itertools import product
from random import Random

import pytest
from fastapi.encoders import jsonable_encoder

from tests.showcase import COLLAPSE, FLOW, PIECES
from tilelab import Level, LevelError
from tilelab._level.model import resolved
from tilelab._level.options import PRESETS
from tilelab._web.routes import editing

ROUTES = {
    "paint": (editing.paint, editing.PaintRequest),
    "set": (editing.set_value, editing.SetRequest),
    "resize": (editing.resize, editing.ResizeRequest),
    "piece": (editing.name_piece, editing.PieceRequest),
    "switch": (editing.switch_key, editing.SwitchRequest),
}
PLAIN = {"rules": "classic", "board": [["?"] * 4] * 4}
SCRIPTED = {
    "rules": "classic",
    "refill": ["5", "1"],
    "weights": [1, 1, 1, 2],
    "board": [["1", "2", "3"], ["2", "1", "4"]],
}


class Draft:
    """Applies answers as the page does."""

    def __init__(self, level):
        self.level, self.kept = level.to_dict() if isinstance(level, Level) else level, []

    def ask(self, route, **request):
        work, model = ROUTES[route]
        answer = jsonable_encoder(work(model(level=self.level, **request)))
        self.level = {k: v for k, v in (self.level | answer["level"]).items() if v is not None}
        return answer

    def paint(self, key, value, *cells, occupant=None, dragged=False):
        brush = {"key": key, "value": value, "occupant": occupant}
        return self.ask("paint", brush=brush, cells=cells, dragged=dragged)

    def set(self, *path):
        return self.ask("set", path=path[:-1], value=path[-1])

    def switch(self, key, value):
        answer = self.ask("switch", key=key, value=value, kept=self.kept)
        self.kept = answer["kept"]
        return answer

    def choices(self):
        return editing.choices(editing.LevelRequest(level=self.level))


def brushes_for(draft):
    choices = draft.choices()
    cells = [*"?.#", *choices.get("cells", "12"), "10", "11", "cat"]
    brushes = [("board", cell) for cell in cells] + [("all", None), ("layers", None)]
    if choices:
        brushes += product(("jelly", "locks", "timers", "spawners", "exits", "carpet"), (1, None))
        brushes += [("flow", arrow) for arrow in choices["arrows"]]
        brushes += [("portals", entry) for entry in [None, (0, 0), (1, 2), (3, 3), (5, 1)]]
        brushes += [(piece["grid"], f"{piece['name']}:2") for piece in choices["pieces"]] * 2
    return brushes


STARTS = [PIECES, FLOW, COLLAPSE.replace(board=[["?"] * 5] * 5), SCRIPTED]
STARTS += [{"rules": rules, "board": [["1", "2"], ["2", "1"]]} for rules in ("link", "samegame")]


@pytest.mark.parametrize("seed", range(len(STARTS)))
def test_random_strokes_leave_a_valid_level_that_draws_the_same_colours(seed):
    random, draft, outcomes = Random(seed), Draft(STARTS[seed]), Counter()
    drawn, brushes = resolved(Level(**draft.level)).drawn_colors, brushes_for(draft)
    for _ in range(200):
        rows, cols = Level(**draft.level).shape
        cells = [(random.randrange(rows), random.randrange(cols)) for _ in range(3)]
        if random.random() < 0.05:
            try:
                draft.ask("resize", rows=random.randint(1, 7), cols=random.randint(1, 7))
            except LevelError:
                outcomes["declined"] += 1
        else:
            answer = draft.paint(*random.choice(brushes), *cells, dragged=random.random() < 0.5)
            outcomes.update(painted=bool(answer["level"]), declined=bool(answer["notes"]))
            assert answer["lost"] == []
        assert resolved(Level(**draft.level)).drawn_colors == drawn
    assert outcomes["painted"] > 50


@pytest.mark.parametrize("start", [*STARTS, PLAIN, PLAIN | {"colors": ["3p", "a:1", "R", "G"]}])
def test_any_way_through_rules_and_colours_leads_back_to_the_same_level(start):
    random, draft = Random(1), Draft(start)
    original, colors = draft.level, len(resolved(Level(**draft.level)).drawn_colors)
    for _ in range(6):
        for _ in range(3):
            draft.switch("rules", random.choice(list(PRESETS)))
            draft.switch("colors", random.randint(1, 6))
        draft.switch("rules", original["rules"])
        draft.switch("colors", colors)
        assert draft.level == original


def test_a_switch_says_what_it_sets_aside_and_keeps_the_edits_made_meanwhile():
    draft = Draft(PLAIN | {"goals": {"colors": {"6": 9}, "score": 50}, "weights": [1] * 5 + [3]})
    assert draft.switch("colors", 4)["lost"] == ["goals", "weights"]
    draft.set("goals", "score", 70)
    draft.set("weights", 0, 2)
    assert draft.switch("colors", 6)["restored"] == ["goals", "weights"]
    assert draft.level["goals"] == {"colors": {"6": 9}, "score": 70}
    assert draft.level["weights"] == [2, 1, 1, 1, 1, 3]
    draft.paint("board", "x2", (0, 0), (0, 1))
    draft.paint("jelly", 1, (1, 1))
    assert draft.switch("rules", "link")["lost"] == ["board", "goals", "jelly"]
    draft.paint("board", "#", (0, 1))
    draft.ask("resize", rows=2)
    draft.switch("rules", "classic")
    assert draft.level["board"] == [["x2", "#", "?", "?"], ["?"] * 4]
    assert draft.level["jelly"] == [[0] * 4, [0, 1, 0, 0]]


def test_a_large_link_board_comes_back_from_rules_with_fewer_colours():
    draft = Draft({"rules": "link", "board": [[str(n) for n in range(1, 13)]] * 2})
    original = draft.level
    assert draft.switch("rules", "line")["lost"] == ["board", "colors"]
    draft.switch("rules", "link")
    assert draft.level == original


def test_colours_are_written_only_when_they_would_change():
    draft = Draft(SCRIPTED)
    assert draft.paint("board", "3", (0, 0))["level"].keys() == {"board"}
    assert draft.paint("board", "?", (0, 0))["level"]["colors"] == 4
    assert Draft(PLAIN).switch("rules", "line")["level"] == {"rules": "line", "colors": 6}


def test_the_last_spawner_leaves_none_and_other_grids_go_with_their_last_cell():
    draft = Draft(PLAIN)
    for key in "spawners", "jelly", "carpet":
        draft.paint(key, 1, (0, 0))
    draft.paint("layers", None, (0, 0))
    assert draft.level == PLAIN | {"spawners": [[0] * 4] * 4}


def test_a_colour_that_version_2_would_misread_is_renamed():
    draft = Draft(PLAIN | {"colors": ["3p", "1", "2", "3"], "goals": {"colors": {"3p": 5}}})
    draft.paint("board", "3p", (0, 0))
    assert "'3p' is now '3p_'" in draft.paint("board", "3p", (0, 1), occupant="p")["notes"][0]
    level = Level(**draft.level)
    assert (level.version, level.board[0][:2], level.goals.colors) == (2, ("3p_", "3p"), {"3p_": 5})


@pytest.mark.parametrize(
    ("keys", "brush", "reason"),
    [
        ({"board": [["#", "?"]]}, ("jelly", 1), "hole"),
        ({"board": [["?", "#"]]}, ("board", "#"), "at least one cell"),
        ({"board": [[".", "?"]]}, ("locks", 1), "can be locked"),
        ({"board": [["1h", "?"]]}, ("timers", 5), "can have a timer"),
        ({"board": [["?", "?"]], "colors": 9}, ("board", "10"), "9"),
        ({"board": [["R", "?"]], "goals": {"colors": {"R": 1}}}, ("all", None), "last tile"),
        ({"board": [["?", "?"]]}, ("portals", (0, 0)), "loop"),
        ({"board": [["?"]], "pieces": {"a": {"size": [2, 2]}}}, ("board", "a"), "larger"),
    ],
)
def test_a_brush_declines_with_a_reason(keys, brush, reason):
    answer = Draft({"rules": "classic"} | keys).paint(*brush, (0, 0))
    assert answer["level"] == {}
    assert reason in answer["notes"][0]


def test_a_colour_with_a_long_name_has_no_specials():
    draft = Draft(PLAIN | {"colors": ["red", "1", "2", "3"]})
    assert "redh" not in draft.choices()["cells"]
    assert draft.paint("board", "redh", (0, 0), occupant="h")["level"] == {}


def test_a_large_block_is_placed_removed_and_resized_whole():
    draft = Draft(PLAIN | {"pieces": {"a": {"size": [2, 2]}}, "locks": [[1] * 4] * 4})

    def rows():
        return ["".join(row) for row in draft.level["board"]]

    draft.paint("board", "a", (3, 0), (3, 1), (3, 3), dragged=True)
    assert (rows()[2:], draft.level["locks"][3]) == (["aaaa"] * 2, [0] * 4)
    draft.paint("board", "1", (3, 3))
    assert rows()[2:] == ["aa??", "aa?1"]
    draft.set("pieces", "a", "size", [1, 3])
    assert rows()[2:] == ["aaa?", "???1"]
    draft.ask("resize", cols=2)
    assert rows() == ["??"] * 4


def test_a_rename_and_a_deletion_follow_a_piece_everywhere():
    others = {"nest": {"becomes": ["egg:2", "1"]}}
    draft = Draft(
        {
            "rules": "classic",
            "pieces": {"egg": {"falls": True}} | others,
            "board": [["egg", "egg:3"]],
            "goals": {"pieces": {"egg": 2}},
            "spawns": [{"cell": "egg", "percent": 5}],
            "queues": [["egg"], []],
            "refill": ["egg:2"],
        }
    )
    text = json.dumps(draft.level)
    draft.ask("piece", old="egg", new="xyz")
    assert json.dumps(draft.level) == text.replace("egg", "xyz")
    with pytest.raises(LevelError, match="already the name"):
        draft.ask("piece", old="xyz", new="nest")
    lost = draft.ask("piece", old="xyz")["lost"]
    assert lost == ["board", "goals", "pieces", "queues", "refill", "spawns"]
    pieces = {"nest": {"becomes": ["1"]}}
    assert draft.level == {"rules": "classic", "pieces": pieces, "board": [["?", "?"]]}


def test_every_property_that_is_offered_can_be_set():
    choices = Draft(PIECES).choices()
    values = {"kind": "ice", "layers": 3, "hurt_by": [], "color": "1", "size": [1, 2]}
    values |= {"becomes": choices["becomes"], "source_of": choices["source_of"][-1]}
    offered = {piece["name"]: piece["properties"] for piece in choices["pieces"]}
    assert list(offered["jelly"]) == ["kind", "layers"]
    assert not {"falls", "spreads", "becomes", "exits"} & offered["safe"].keys()
    for name, properties in offered.items():
        for key, old in properties.items():
            draft, value = Draft(PIECES), values.get(key, not old)
            draft.set("pieces", name, key, value)
            assert Level(**draft.level).to_dict()["pieces"][name][key] == value


def test_an_invalid_draft_of_an_earlier_release_is_mended_with_a_word():
    draft = Draft(PLAIN | {"colors": 12})
    assert draft.paint("board", "1", (0, 0))["lost"] == ["colors"]
    assert Level(**draft.level).board[0][0] == "1"


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({"board": ["1 2 2 1"]}, "solved"),
        ({"board": ["1 2", "2 1"]}, "unsolvable"),
        ({"board": ["1 2", "2 1"], "options": {"shuffles": 1}}, "not_unshuffled"),
        ({"board": ["1 2 2"], "options": {"shuffles": 1}}, "unsolvable"),
        ({"board": ["1 2 2 1"], "move_limit": 1}, "too_few_moves"),
        ({"board": ["1 2 ? ?"]}, "undealt"),
    ],
)
def test_the_verdict_on_a_link_board(api, keys, verdict):
    answer = api.post("_clearable", json={"level": {"rules": "link"} | keys})
    assert answer.json() == {"verdict": verdict}
