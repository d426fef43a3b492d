"""`tilelab new`."""

from tilelab._cli.drawing import heading, show_scene
from tilelab._cli.inputs import starting_level
from tilelab._cli.options import Arguments, fresh_seed
from tilelab._cli.output import emit, say, show, tell
from tilelab._cli.saving import check_not_read, saving
from tilelab._cli.saving_adapted import is_for_the_game, saving_like
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._game.deal import check_template, deal_pack
from tilelab._render.captions import title_of
from tilelab._render.scene import scene_as_written


def run(args: Arguments) -> None:
    if args.template is None and args.reading.rules is None:
        raise TilelabError("say what to deal, as in: tilelab new --rules link --size 8x18")
    level, origin = starting_level(args.template, args)
    if args.template is not None and (warning := check_template(level, origin.where)):
        tell(f"warning: {warning}")
    files = [args.template] if args.template else []
    if args.out is not None:
        check_not_read(args.out, files)
    first = next(seed for seed in (args.seed, level.seed, fresh_seed()) if seed is not None)
    origin = origin._replace(wrapper=None)  # its keys describe the template, not the new boards
    done = 0

    def progress() -> str:
        return "; ".join(filter(None, [f"Dealt {done:,} of {args.count:,}", status_line.detail]))

    if args.out is not None and args.reading.format and is_for_the_game(args.out, [origin]):
        saver = saving_like([origin], args.out, args.reading.format, args.reading)
    else:
        saver = saving(args.out, files, args.count > 1)
    with saver as keep, status_line.progress(progress):
        for dealt in deal_pack(level, first, args.count, args.difficulty, status_line.note):
            keep(dealt, origin)
            if args.json:
                emit(dealt.to_dict())
            elif args.out is None:
                if done:
                    say()
                show(heading(f"{title_of(dealt)}, seed {dealt.seed}"))
                show_scene(dealt, scene_as_written(dealt))
            done += 1
    if args.out is not None and args.seed is None:
        tell(f"The seed was {first}.")
