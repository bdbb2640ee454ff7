"""Charts as SVG. The same values give the same bytes, whatever the user's matplotlib settings."""

from __future__ import annotations

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nlp_pheno import late
from nlp_pheno.reports.masking.counts import MASKED, Count
from nlp_pheno.reports.pages import render
from nlp_pheno.reports.wording import round_numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, SOFT, BLUE, ORANGE = "#1c2733", "#566270", "#1f6399", "#b9530f"
_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "nlp-pheno",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": SOFT,
    "legend.frameon": False,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
}
_WIDE, _NARROW = 8.4, 4.1
_PIXELS, _LETTERS_PER_INCH, _LONGEST_LINE = 96, 14, 52
Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Painter:
    """Draws the report's charts as SVG. `synthetic` is stamped on each, since its file may be shared alone."""

    synthetic: bool

    def counts(self, bars: Sequence[tuple[str, Count, bool]], label: str, log: bool = False) -> str:
        """A bar for each name, count, and whether it stands out. A masked count has none, unless it is large.

        Every run draws these, and matplotlib takes longer to load than a small study takes to score.
        """
        most = max(count.value or count.about or 1 for _, count, _ in bars)
        lines = _wrapped([name for name, _, _ in bars])
        left, width = _margin(lines) * _PIXELS, (_WIDE - 0.2) * _PIXELS

        def across(value: float) -> float:
            share = math.log(value, max(most, 2)) if log and value else value / most
            return round(left + (width - left) * share / 1.2, 1)

        rows = [
            {"lines": name, "end": across(count.value or count.about or 0), "color": ORANGE if stands_out else BLUE}
            | {"words": f"about {count.about:,}" if count.about else str(count)}
            for name, (_, count, stands_out) in zip(lines, bars, strict=True)
        ]
        ticks = [10**power for power in range(len(str(most)))] if log else round_numbers(0, max(most * 1.2, 6), 6)
        return render(
            "counts.svg",
            rows=rows,
            ticks={f"{tick:,.0f}": across(tick) for tick in ticks if tick <= most * 1.2},
            axis=(across(0), round(width)),
            pitch=round(_pitch(lines) * _PIXELS),
            width=round(_WIDE * _PIXELS),
            label=label,
            masked=MASKED,
            synthetic=self.synthetic,
        )

    def weights(self, weights: Sequence[tuple[str, float]], label: str) -> str:
        """A bar chart of named weights on either side of zero."""

        def draw(axes: Axes) -> None:
            values = [weight for _, weight in weights]
            axes.barh(range(len(values)), values, 0.66, color=[ORANGE if value > 0 else BLUE for value in values])
            axes.axvline(0, color=INK, linewidth=0.8)
            axes.locator_params(axis="x", nbins=6)

        return self._rows([name for name, _ in weights], label, draw)

    def odds_ratios(self, ratios: Sequence[tuple[str, tuple[float, float, float]]]) -> str:
        """A forest plot of odds ratios, each given with its lower and upper limit."""

        def draw(axes: Axes) -> None:
            axes.set_xscale("log")
            axes.minorticks_off()
            for row, (_, (ratio, low, high)) in enumerate(ratios):
                color = ORANGE if ratio > 1 else BLUE
                axes.plot([low, high], [row, row], color=color)
                axes.plot(ratio, row, "s", color=color)
            axes.axvline(1, color=INK, linewidth=0.8)
            axes.xaxis.set_major_formatter("{x:g}")

        return self._rows([name for name, _ in ratios], "Odds ratio and 95% interval (log scale)", draw)

    def shares(
        self,
        lines: Mapping[str, Points],
        labels: tuple[str, str],
        diagonal: bool = False,
        mark: float | None = None,
        across: tuple[float, float] | None = (-0.02, 1.02),
    ) -> str:
        """A line chart of shares. `mark` is a threshold, and `across` the limits of the x axis."""

        def draw(axes: Axes) -> None:
            if diagonal:
                axes.plot([0, 1], [0, 1], ":", color=SOFT, linewidth=0.9)
            if mark is not None:
                axes.axvline(mark, linestyle="--", color=SOFT, linewidth=0.9)
            for (name, points), color, marker in zip(lines.items(), (ORANGE, BLUE), "os", strict=False):
                axes.plot(*zip(*points, strict=True), color=color, marker=marker, markersize=3.5, label=name)
            if len(lines) > 1:
                axes.legend(loc="lower left", bbox_to_anchor=(-0.02, 0.98), ncols=2, columnspacing=1)
            axes.set(xlabel=labels[0], ylabel=labels[1], xlim=across, ylim=(-0.02, 1.02))

        return self._svg(draw, (_NARROW, 3.7), left=0.62, top=0.32)

    def _rows(self, names: list[str], label: str, draw_rows: Callable[[Axes], None]) -> str:
        lines = _wrapped(names)

        def draw(axes: Axes) -> None:
            draw_rows(axes)
            axes.set_yticks(range(len(lines)), ["\n".join(name) for name in lines])
            axes.tick_params(axis="y", length=0)
            axes.spines["left"].set_visible(False)
            axes.set(xlabel=label, ylim=(len(lines) - 0.4, -0.6))

        return self._svg(draw, (_WIDE, 0.75 + len(lines) * _pitch(lines)), left=_margin(lines), top=0.08)

    def _svg(self, draw: Callable[[Axes], None], size: tuple[float, float], left: float, top: float) -> str:
        """Margins are given in inches, since a layout engine would draw everything twice."""
        stock = late.matplotlib.rcParamsDefault
        defaults: Any = {key: stock[key] for key in stock if not key.startswith("backend")}
        (width, height), text = size, io.StringIO()
        with late.matplotlib.rc_context(defaults | _STYLE), warnings.catch_warnings():
            # The reader's fonts draw the text, so matplotlib's own need not have every letter.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = late.Figure(size)
            draw(figure.add_axes((left / width, 0.58 / height, 1 - (left + 0.2) / width, 1 - (top + 0.58) / height)))
            if self.synthetic:
                figure.text(0.003, 0.05 / height, "Synthetic data", color="#6b3fa0", fontsize=7)
            canvas: Any = late.FigureCanvasSVG(figure)
            canvas.print_svg(text, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
        return text.getvalue()


def _wrapped(names: list[str]) -> list[list[str]]:
    printable = ("".join(sign if sign.isprintable() else " " for sign in name) for name in names)
    return [textwrap.wrap(name, _LONGEST_LINE, max_lines=2, placeholder="…") or [""] for name in printable]


def _margin(names: list[list[str]]) -> float:
    """The inches that the names of the rows need beside them."""
    return 0.25 + max(len(line) for name in names for line in name) / _LETTERS_PER_INCH


def _pitch(names: list[list[str]]) -> float:
    """The inches from one row to the next."""
    return 0.17 + 0.08 * max(map(len, names))


def inline(svg: str, name: str) -> str:
    """A chart's SVG for use inside a page: with no XML prologue, and with ids prefixed by `name`."""
    body = re.sub(r' xmlns(:\w+)?="[^"]*"', "", svg[svg.index("<svg") :], count=2)
    return re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{name}-", tag[0]), body)
