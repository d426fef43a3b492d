"""`tilelab seeds`."""

from functools import partial

from tilelab._cli.cluster import runner_for
from tilelab._cli.drawing import heading, title_of
from tilelab._cli.inputs import read_one
from tilelab._cli.options import Arguments
from tilelab._cli.output import counted, emit, say, show, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._lab import arguments
from tilelab._lab.reports.wording import interval_text
from tilelab._lab.seeds import MAX_SEEDS, RankedSeed, doubts_about, seeds
from tilelab._lab.summary import approximations_of
from tilelab._level import Level
from tilelab._text import printable


def _show(level: Level, ranking: list[RankedSeed]) -> None:
    games, width = counted(ranking[0].games, "game"), max(4, *(len(str(r.seed)) for r in ranking))
    show(heading(f"{title_of(level)}: {games} of {ranking[0].bot} on each seed, hardest first"))
    say(f"{'seed':>{width}}{'win rate':>10}{'interval':>18}{'mean moves':>12}{'mean score':>12}")
    for row in ranking:
        mark = " < this level" if row.seed == level.seed else ""
        say(
            f"{row.seed:>{width}}{row.win_rate:>10.1%}{interval_text(row.interval):>18}"
            f"{row.mean_moves:>12.1f}{row.mean_score:>12,.0f}{mark}"
        )
    say("\nThe first and last seeds owe some of their place to luck. The intervals allow for that:")
    say("they hold all at once, at 95%. To try a seed, use play --seed.")


def run(args: Arguments) -> int:
    request = {
        "count": arguments.read_count("--count", args.count, MAX_SEEDS),
        "bot": arguments.read_bot(args.bot),
        "games": arguments.read_count("--games", args.games, arguments.MAX_GAMES),
        "max_moves": arguments.read_count("--max-moves", args.max_moves),
        "seed": args.seed,
    }
    level, origin = read_one(args.level, args.reading)
    with (
        runner_for(args.scheduler, args.jobs) as runner,
        status_line.progress(lambda: status_line.detail or "Working"),
    ):
        try:
            ranking = runner(partial(seeds, level, **request, progress=status_line.note))
        except TilelabError as error:
            raise TilelabError(f"{origin.where}: {error}") from None
    if args.json:
        for row in ranking:
            emit(row.to_dict())
    else:
        _show(level, ranking)
    for doubt in doubts_about(ranking):
        tell(f"warning: {doubt}")
    for sentence in approximations_of(level):
        tell(f"approximation: {printable(sentence)}")
    return 0
