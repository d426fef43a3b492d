"""Small levels that do not change when the bundled ones are retuned."""

from tilelab import Level

JELLY = Level(
    ["# ? ? ? ? #", "? ? ? ? ? ?", "? ? ? ? ? ?", "? x1 ? ? ? ?", "? ? ? ? ? ?"],
    name="Pond",
    rules="classic",
    colors=5,
    move_limit=8,
    jelly=["0 0 0 0 0 0"] * 2 + ["0 0 1 1 0 0", "0 0 2 1 1 0", "0 0 0 0 0 0"],
    goals={"jelly": "all", "crates": "all", "colors": {"2": 6}},
)
ORCHARD = Level(
    ["? ? $ ? ? ?", *["? ? ? ? ? ?"] * 3, "~ ? ? ? ? ?"],
    rules="classic",
    colors=4,
    move_limit=5,
    goals={"ingredients": 1, "chocolate": "all"},
)
SCORE = Level(rules="line", size=(7, 7), colors=5, move_limit=10, goals={"score": 1500})
TAP = Level(rules="samegame", size=(5, 6), colors=3)
LINK = Level(rules="link", size=(4, 8), colors=8, options={"ring": False, "gravity": "down"})
ALL = {"jelly": JELLY, "orchard": ORCHARD, "score": SCORE, "tap": TAP, "link": LINK}


def untimed(result):
    """A playtest, or its JSON, as data without timings."""
    data = result if isinstance(result, dict) else result.to_dict()
    data = {key: value for key, value in data.items() if key != "seconds"}
    return data | {"others": list(map(untimed, data.get("others", ())))}
