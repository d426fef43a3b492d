"""The public Python interface. A line may be added here, or gain an optional argument; none may go.

tests/cli/test_interface.py and tests/web/test_routes.py do the same for flags and routes.
"""

import ast
import inspect
import pkgutil
from pathlib import Path

import pytest

import tilelab
from tilelab import envs

CALLS = """
Game(level, seed=None, *, resume=False)
Game.copy(self)
Game.legal_moves(self)
Game.play(self, move)
Game.record(self)
Game.undo(self)
Level(board=None, **keys)
Level.replace(self, /, **changes)
Level.to_dict(self)
LinkIndex(board, *, seed=None, **options)
LinkIndex.any_pair(self)
LinkIndex.connect(self, first, second)
LinkIndex.hint(self)
LinkIndex.linked(self, first, second)
LinkIndex.pairs(self)
LinkIndex.remove(self, first, second)
LinkIndex.shuffle(self, seed=None)
LinkIndex.undo(self)
LinkIndex.why_not(self, first, second)
calibrate(levels, results, *, columns=None, encoding=None, games=None, seed=None, jobs=None, \
executor=None, progress=None, cancel=None)
check(level, *, seed=None)
compare(a, b, *, bot='greedy', games=None, precision=None, seed=None, same_deal=False, \
max_moves=None, jobs=None, executor=None, progress=None, cancel=None)
compile(levels=None, *, jobs=None)
convert(files, out, *, to=None, rules=None, options=None, empty=None, wall=None, encoding=None, \
format=None)
correct(level, fixes)
deal(level, seed=None, *, difficulty=None)
generate(examples, count, win_rate, *, bot='greedy', move_range=None, keep_outline=False, \
games=None, seed=None, jobs=None, executor=None, progress=None, cancel=None)
export(levels, out, *, target, platform=None, progress=None)
groups(level)
hint(game, *, bot=None, seed=0)
last_winnable(game)
load(source, *, rules=None, options=None, empty=None, wall=None, encoding=None, format=None)
load_all(source, *, rules=None, options=None, empty=None, wall=None, encoding=None, format=None)
playtest(level, *, bot='greedy', games=None, precision=None, seed=None, same_deal=False, \
specials=False, model=None, max_moves=None, overtime=True, jobs=None, executor=None, \
progress=None, cancel=None)
replay(record, seed=None)
save(level, path, *, format=None)
scan(image, *, rules=None, size=None, crop=None)
seeds(level, count, *, bot='player', games=200, seed=None, max_moves=None, jobs=None, \
executor=None, progress=None, cancel=None)
solve(level, *, time=None, nodes=None, depth=None, jobs=1, method='auto', shortest=False, \
shuffles=False, seed=None, resume=False)
tune(level, win_rate, *, bot='greedy', vary=None, move_range=None, games=None, seed=None, \
jobs=None, executor=None, progress=None, cancel=None, model=None)
verify(level, claims, *, seed=None, jobs=1)
""".strip().splitlines()
RESULTS = "Event", "Goal", "Group", "Solution", "Turn"
ERRORS = "TilelabError", "LevelError", "IllegalMoveError"

ENV_CALLS = """
__init__(self, level=None, *, reward='score', max_steps=None, pad_to=None, render_mode=None, \
level_weights=None, compact=False)
action_masks(self)
action_to_move(self, action)
as_bot(self, policy, *, batch_size=1024)
get_state(self)
move_to_action(self, move)
observe(self, game)
positions(self, *games)
set_levels(self, level=None, *, level_weights=None)
set_positions(self, positions)
set_state(self, state, *, seed=None)
to_game(self)
""".strip().splitlines()

MEMBERS = {
    "Calibration": "attempts baseline_error error levels points save to_dict warnings",
    "Check": "approximations errors to_dict warnings",
    "ClaimFault": "move reason",
    "Comparison": "a b bot complete difference games interval same_deal to_dict warnings",
    "Event": "amount cells kind name path tiles to to_dict wave",
    "Fault": "move reason",
    "Finding": "cells kind message remedy to_dict",
    "Game": """board carpet cleared copy covers floors goals jelly legal_moves level locks max_combo
        moves_left outcome play record score seed shuffles_left timers turns undo""",
    "Generated": "bot example games interval level reached target to_dict win_rate",
    "Goal": "color done met name needed piece",
    "Goals": """bombs carpet chocolate colors crates ingredients jelly lasers locks pieces
        propellers rainbows score""",
    "Group": "cells color size",
    "Ingredients": "max_on_board min_gap total",
    "Level": """board carpet colors covers empty exits family floors flow goals ingredients jelly
        locks meta move_limit moves name options pieces portals queues refill replace rules seed
        shape size spawners spawns start_specials timers to_dict version weights""",
    "Link": "count index move path turns",
    "LinkIndex": "any_pair board connect hint linked pairs remove shape shuffle tiles undo why_not",
    "Playtest": """approximations attempts_per_win best_moves bot capped complete curve curve_exact
        effort examples exploded extra_moves games gaps goals interval max_moves mean_score
        move_limit moves_left moves_played name near_miss_rate others out_of_moves record same_deal
        scores seconds seed shuffled shuffles start_specials stuck tiles_cleared to_dict uncleared
        unfinished warnings win_rate win_scores wins predicted predicted_interval
        predicted_warnings""",
    "Positions": """action_masks bot_actions ended hashes illegal_action moves_played observe redraw
        rollout scores step to_game won""",
    "RankedSeed": "bot games interval mean_moves mean_score seed to_dict unfinished win_rate wins",
    "Replay": "fault game to_dict valid",
    "Solution": "furthest moves needs_shuffle nodes odd reason score seconds status to_dict",
    "Tuning": """bot changes games interval level note predicted predicted_interval reached target
        to_dict warnings win_rate""",
    "Turn": "capped cleared events move score shuffled to_dict waves",
    "Verdict": "fault outcome score to_dict valid",
}


def written(home, call):
    """The call as it is defined under `home`, without annotations."""
    name = call.partition("(")[0]
    for part in name.split("."):
        home = getattr(home, part)
    parameters = inspect.signature(home).parameters.values()
    return name + str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def test_the_names():
    called = {call.partition("(")[0].partition(".")[0] for call in CALLS}
    assert dir(tilelab) == sorted({*called, *RESULTS, *ERRORS})
    assert set(tilelab.__all__) == set(dir(tilelab)) - {"compile"}
    assert envs.__all__ == ["LinkEnv", "Positions", "SwapEnv", "TapEnv", "make_sb3_vec"]


def test_envs_is_the_only_public_module():
    modules = [*pkgutil.iter_modules(tilelab.__path__), *pkgutil.iter_modules(envs.__path__)]
    assert [module.name for module in modules if not module.name.startswith("_")] == ["envs"]


def test_type_checkers_see_every_name():
    tree = ast.parse(Path(tilelab.__file__).read_text("utf-8"))
    exported = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)}
    assert exported >= set(dir(tilelab))


@pytest.mark.parametrize("call", CALLS)
def test_the_calls(call):
    assert written(tilelab, call) == call


def test_the_environments_calls():
    for env in envs.SwapEnv, envs.TapEnv, envs.LinkEnv:
        assert [written(env, call) for call in ENV_CALLS] == ENV_CALLS
    assert written(envs, "make_sb3_vec") == "make_sb3_vec(env_id, num_envs=1, **arguments)"


def test_the_errors():
    for error in tilelab.LevelError, tilelab.IllegalMoveError:
        assert issubclass(error, tilelab.TilelabError) and issubclass(error, ValueError)


def test_the_members_of_every_object_that_a_user_meets():
    level = tilelab.load("09-crates").replace(ingredients={"total": 1})
    game, index = tilelab.Game(level), tilelab.LinkIndex([[1, 1]])
    turn = game.play(game.legal_moves()[0])
    replay = tilelab.replay(level.replace(moves=[[[0, 0], [5, 5]]]))
    check = tilelab.check(tilelab.Level([[1, 2]], rules="link"))
    [verdict] = tilelab.verify(level, [{}])
    objects = [
        *(verdict, verdict.fault, envs.SwapEnv(level).positions(game)),
        *(level, level.goals, level.ingredients, game, game.goals[0], turn, turn.events[0]),
        *(replay, replay.fault, check, check.errors[0], index, index.pairs()[0]),
        tilelab.groups(tilelab.Level([[1, 1, 1]], rules="line"))[0],
        tilelab.solve(tilelab.Level([[1, 1]], rules="link")),
        tilelab.playtest(level, games=2),
        *(tilelab.compare(level, level, games=2), tilelab.seeds(level, 1, games=2)[0]),
        *tilelab.generate(level, 1, 0.5, games=20),
        tilelab.tune(level, 0.5, vary="moves", games=20),
        tilelab.calibrate([level] * 10, dict.fromkeys(range(10), (9, 4)), games=2),
    ]
    members = {type(x).__name__: [name for name in dir(x) if name[0] != "_"] for x in objects}
    assert members == {name: sorted(text.split()) for name, text in MEMBERS.items()}
