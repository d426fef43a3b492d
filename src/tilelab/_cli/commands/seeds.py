"""`tilelab seeds`."""

from functools import partial

from tilelab._cli.cluster import runner_for
from tilelab._cli.drawing import heading
from tilelab._cli.inputs import read_one
from tilelab._cli.options import Arguments
from tilelab._cli.output import emit, say, show, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._lab import arguments
from tilelab._lab.reports import lines
from tilelab._lab.reports.wording import remarks
from tilelab._lab.seeds import MAX_SEEDS, RankedSeed, doubts_about, seeds
from tilelab._lab.summary import approximations_of
from tilelab._level import Level
from tilelab._render.captions import title_of


def _show(level: Level, ranking: list[RankedSeed]) -> None:
    title, *rest = lines.of_ranking(ranking, level.seed)
    show(heading(f"{title_of(level)}: {title}"))
    say("\n".join(rest))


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
    for line in remarks(doubts_about(ranking), approximations_of(level)):
        tell(line)
    return 0
