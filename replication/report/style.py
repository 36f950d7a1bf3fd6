"""The look that all figures share: colours, markers, fonts, axes and legends."""

import zlib
from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

# Okabe and Ito's palette, which colour-blind readers can tell apart.
ORANGE, SKY, GREEN = "#E69F00", "#56B4E9", "#009E73"
BLUE, RED, PINK = "#0072B2", "#D55E00", "#CC79A7"
# The head-to-head shows more methods than that palette has colours.
WINE, VIOLET, OLIVE, BROWN = "#B0184F", "#7B2FD0", "#999933", "#6B4410"
METHOD_COLORS = {
    "ELM": "#666666",
    "WELM": BLUE,
    "CCR-ELM": GREEN,
    "CSD-ELM": RED,
    "FCM-ELM": PINK,
    "RUS-ELM": ORANGE,
    "OS-ELM": WINE,
    "OS-ELM, QR": GREEN,
    "Boosted OS-ELM": WINE,
    "Boosted ELM": BLUE,
    "weak OS-ELMs": ORANGE,
    "weak ELMs": SKY,
    "Bagging": ORANGE,
    "AdaBoost": PINK,
    "RotBoost": GREEN,
    "ROF": BLUE,
    "R-ELM-C": VIOLET,
    "ELM-JCP": RED,
    "ELM-JCP per class": OLIVE,
    "ELM-TCP": GREEN,
    "AutoELM": "#000000",
    "Balanced forest": GREEN,
    "Logistic regression": SKY,
    "SVM": ORANGE,
    "Gradient boosting": BROWN,
    "CatBoost": RED,
    "LightGBM": BLUE,
    "XGBoost": PINK,
    "Random forest": GREEN,
}
MARKERS = "osD^vP*X<>p"
CJK_FONTS = ["Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Sans CJK JP", "SimHei"]

STYLE: dict[Any, Any] = {
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "savefig.dpi": 150,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": plt.cycler(color=["black", ORANGE, SKY, PINK]),  # for what is no method
    "grid.color": "#E5E5E5",
    "legend.frameon": False,
    "lines.markersize": 5,
    "pdf.fonttype": 42,
}


def style() -> dict[Any, Any]:
    installed = [name for name in CJK_FONTS if name in font_manager.get_font_names()]
    return STYLE | {"font.family": ["DejaVu Sans", *installed]}


def drawable(names: Iterable[object]) -> list[str]:
    """Users' names as a figure can show them: short, no maths, and in the fonts that it has."""
    texts = [" ".join(str(name).split()) for name in names]
    texts = [text if len(text) <= 40 else f"{text[:40]}…" for text in texts]
    return [
        text.replace("$", r"\$") if _can_draw(text) else f"row {place} of the table"
        for place, text in enumerate(texts, start=1)
    ]


def _can_draw(text: str) -> bool:
    """Whether the style's fonts have all of its characters."""
    families = [font_manager.FontProperties(family=[name]) for name in plt.rcParams["font.family"]]
    fonts = [font_manager.get_font(font_manager.findfont(family)) for family in families]
    return all(any(font.get_char_index(ord(c)) for font in fonts) for c in text)


def method_color(method: str) -> str:
    """A method's colour, the same in every figure."""
    spare = ["#AA4499", "#117733", "#CC6677"]  # from Paul Tol's palette
    return METHOD_COLORS.get(method, spare[zlib.crc32(method.encode()) % len(spare)])


def log_axes(ax: Axes) -> None:
    """Make both axes logarithmic, with ticks written as plain numbers."""
    ax.set(xscale="log", yscale="log")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())


def add_legend(figure: Figure) -> None:
    """One legend above all the panels."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    columns = len(entries) if len(entries) <= 4 else 3
    figure.legend(list(entries.values()), list(entries), loc="outside upper center", ncols=columns)
