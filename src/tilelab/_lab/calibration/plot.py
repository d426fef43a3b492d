"""A calibration's predicted win rates against the real ones, as a picture and as text."""

import io
from collections.abc import Iterator
from pathlib import Path

from tilelab._errors import TilelabError
from tilelab._extras import require_extra
from tilelab._lab.calibration.calibrate import Calibration

_FORMATS = "png", "svg", "pdf"
_ROWS, _COLUMNS = 10, 40


def picture_format(path: Path) -> str:
    require_extra("report", "matplotlib")
    if (format := path.suffix.lower().removeprefix(".")) not in _FORMATS:
        raise TilelabError(f"{path}: the plot is saved as .png, .svg or .pdf")
    return format


def picture(result: Calibration, format: str) -> bytes:
    from matplotlib import ticker
    from matplotlib.figure import Figure

    real, predicted, greedy, intervals = (
        [point[key] for point in result.points]
        for key in ("win_rate", "predicted", "greedy", "predicted_interval")
    )
    figure = Figure((5.6, 5.9), layout="constrained")
    axes = figure.subplots()
    axes.axline((0, 0), slope=1, color="#333", linestyle=":", linewidth=1)
    axes.vlines(real, *zip(*intervals, strict=True), color="#0b6bcb", alpha=0.3)
    for rates, style, color, name, error in (
        (greedy, "x", "#7a7f87", "the greedy bot", result.baseline_error),
        (predicted, "o", "#0b6bcb", "the model, with 95% intervals", result.error),
    ):
        label = f"{name}: off by {100 * error:.1f} points"
        axes.plot(real, rates, style, color=color, markersize=4, label=label)
    axes.set(xlabel="players' win rate", ylabel="predicted, by a model of the other levels")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect=1)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(ticker.PercentFormatter(1))
    figure.legend(loc="outside upper left", frameon=False)
    figure.savefig(content := io.BytesIO(), format=format, dpi=130)
    return content.getvalue()


def text_lines(result: Calibration) -> Iterator[str]:
    marks = {(row, row * _COLUMNS // _ROWS): "." for row in range(_ROWS + 1)}
    for point in result.points:
        marks[round(point["predicted"] * _ROWS), round(point["win_rate"] * _COLUMNS)] = "o"
    yield "predicted"
    for row in range(_ROWS, -1, -1):
        line = "".join(marks.get((row, col), " ") for col in range(_COLUMNS + 1))
        yield f"{row / _ROWS:>5.0%} |{line}".rstrip()
    yield f"{'+':>7}{'-' * (_COLUMNS + 1)}"
    yield f"{'0%':>9}{'50%':>{_COLUMNS // 2}}{'100%':>{_COLUMNS // 2 + 1}}  real"
