"""Draws accuracy from docs/presets.md and appearance.md against cost from docs/benchmarks.md."""

import re
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
# A system that is on both is drawn from the last.
PAGES = ("appearance.md", "presets.md")
COLOURS = {
    "Ours": "#0072b2",
    "Ours with a network": "#009e73",
    "The GBH paper": "#d55e00",
    "Peer": "#666666",
}


def table_rows(page):
    table = re.search(r"(?m)^\| System.*\n(\|.*\n)+", (DOCS / page).read_text())
    if not table:
        return []
    header, _, *rows = (
        [c.strip().replace("`", "") for c in line.split("|")[1:-1]]
        for line in table[0].splitlines()
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def number(cell):
    return float(re.search(r"[\d.]+", cell)[0])


def costs():
    """From the output of `gbhlfd bench`, and from the table of the systems that it cannot time."""
    text = (DOCS / "benchmarks.md").read_text()
    names, decodes = (
        re.search(f"(?m)^{title}(.*)", text)[1].split()
        for title in ("Microseconds per frame", "Cost in decodes")
    )
    others = {row["System"]: row["Decodes"] for row in table_rows("benchmarks.md")}
    return {
        n: number(cell) for n, cell in (dict(zip(names, decodes, strict=True)) | others).items()
    }


def main():
    systems, cost = {row["System"]: row for page in PAGES for row in table_rows(page)}, costs()
    if missing := systems.keys() - cost.keys():
        print("Left out, as docs/benchmarks.md has no cost:", ", ".join(sorted(missing)))
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for kind, colour in COLOURS.items():
        rows = [row for name, row in systems.items() if row["Kind"] == kind and name in cost]
        if not rows:
            continue
        rows.sort(key=lambda row: cost[row["System"]])
        points = [(cost[row["System"]], number(row["J-HMDB"])) for row in rows]
        axes.plot(
            *np.reshape(points, (-1, 2)).T,
            "o" if kind == "Peer" else "o-",
            color=colour,
            label=kind,
        )
        for row, point in zip(rows, points, strict=True):
            side = "right" if point[0] > 300 else "center"
            axes.annotate(
                row["System"], point, (0, 7), textcoords="offset points", ha=side, color=colour
            )
    axes.set(xscale="log", xlim=(1.5, 1000), ylabel="Accuracy on J-HMDB (%)")
    axes.margins(y=0.08)
    axes.set_xlabel("Cost, in units of decoding the video (left is faster)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(DOCS / "images" / "presets.png", dpi=120)


if __name__ == "__main__":
    main()
