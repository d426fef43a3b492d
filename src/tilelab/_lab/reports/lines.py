"""The lab's other results in words, for the terminal and notebooks. Each begins with a heading."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tilelab._lab.reports.wording import gain_text, interval_text, remarks
from tilelab._lab.summary import approximations_of
from tilelab._text import counted, printable

if TYPE_CHECKING:  # a command loads only the work that it does
    from tilelab._lab.calibration.calibrate import Calibration
    from tilelab._lab.compare import Comparison
    from tilelab._lab.findings import Check
    from tilelab._lab.generating.generate import Generated
    from tilelab._lab.seeds import RankedSeed
    from tilelab._lab.tune import Tuning

_WORST = 3


def of_check(result: "Check", where: str) -> Iterator[str]:
    found = {"error": result.errors, "warning": result.warnings}
    counts = [counted(len(findings), label) for label, findings in found.items() if findings]
    yield f"{where}: {', '.join(counts) or 'no fault found'}"
    for label, findings in found.items():
        for finding in findings:
            yield f"  {label}: {finding.message}"
            yield f"    remedy: {finding.remedy}"
    yield from remarks((), result.approximations, "  ")


def _confirmed(result: "Tuning | Generated") -> str:
    played = f"{result.bot} won {result.win_rate:.1%} of {result.games:,} fresh games"
    return f"{played} ({interval_text(result.interval)})"


def of_tuning(result: "Tuning", where: str) -> Iterator[str]:
    from tilelab._lab.tuner import TOLERANCE

    changes = (
        f"{key} {'unset' if old is None else old} -> {new}"
        for key, (old, new) in result.changes.items()
    )
    yield f"{where}: {', '.join(changes) or 'unchanged'}"
    verdict = f"reached within {TOLERANCE * 100:.0f} points" if result.reached else "NOT reached"
    target = f"  target {result.target:.1%} {verdict}"
    if result.predicted is None:
        yield f"{target}: {_confirmed(result)}"
    else:
        interval = interval_text(result.predicted_interval)
        yield f"{target}: players should win {result.predicted:.1%} ({interval})"
        yield f"  {_confirmed(result)}"
    if result.note:
        yield f"  note: {result.note}"
    yield from remarks(result.warnings, approximations_of(result.level), "  ")


def of_generated(result: "Generated", example: str) -> Iterator[str]:
    limit = counted(result.level.move_limit or 0, "move")
    yield f"{result.level.name}: {limit}, in the manner of {example}"
    verdict = "reached" if result.reached else "NOT reached"
    yield f"  target {result.target:.1%} {verdict}: {_confirmed(result)}"


def _verdict(result: "Comparison") -> str:
    low, high = result.interval
    if low <= 0 <= high:
        return "these games do not show which is harder"
    return f"B is {'easier' if low > 0 else 'harder'}"


def of_comparison(result: "Comparison", *wheres: str) -> Iterator[str]:
    deals = "one deal each" if result.same_deal else "the same deals"
    yield f"{result.bot}, {counted(result.games, 'game')} of each level, on {deals}"
    for label, side, where in zip("AB", (result.a, result.b), wheres, strict=True):
        rate = f"{side['win_rate']:>6.1%} ({interval_text(side['interval'])})"
        yield f"  {label} {rate:<26} {printable(where)}, seed {side['seed']}"
        yield from remarks((), side["approximations"], "      ")
    yield f"  B - A: {gain_text(result.difference, result.interval)}; {_verdict(result)}."
    yield from remarks(result.warnings, (), "  ")


def of_ranking(ranking: Sequence["RankedSeed"], own_seed: int | None = None) -> Iterator[str]:
    games, width = counted(ranking[0].games, "game"), max(4, *(len(str(r.seed)) for r in ranking))
    yield f"{games} of {ranking[0].bot} on each seed, hardest first"
    yield f"{'seed':>{width}}{'win rate':>10}{'interval':>18}{'mean moves':>12}{'mean score':>12}"
    for row in ranking:
        mark = " < this level" if row.seed == own_seed else ""
        yield (
            f"{row.seed:>{width}}{row.win_rate:>10.1%}{interval_text(row.interval):>18}"
            f"{row.mean_moves:>12.1f}{row.mean_score:>12,.0f}{mark}"
        )
    yield ""
    yield "The first and last seeds owe some of their place to luck. The intervals allow for that:"
    yield "they hold all at once, at 95%. To try a seed, use play --seed."


def of_calibration(result: "Calibration") -> Iterator[str]:
    from tilelab._lab.calibration import plot

    yield f"Fitted to {result.levels:,} levels, with {result.attempts:,} attempts."
    yield from ("", *plot.text_lines(result), "")
    yield "Mean absolute error, with each level predicted from the others"
    yield f"  the model       {100 * result.error:5.1f} points"
    yield f"  the greedy bot  {100 * result.baseline_error:5.1f} points"
    yield from ("", "The largest misses")
    by_miss = sorted(result.points, key=lambda point: -abs(point["predicted"] - point["win_rate"]))
    for point in by_miss[:_WORST]:
        yield (
            f"  {point['level']}: players won {point['win_rate']:.1%} of {point['attempts']:,}; "
            f"predicted {point['predicted']:.1%} ({interval_text(point['predicted_interval'])})"
        )
