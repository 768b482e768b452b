"""Draws the manual's pictures of the method, each from a real run.

krafty refresh --sample --item wheat
python scripts/draw_pictures.py krafty.duckdb
"""

import io
import sys
from pathlib import Path

import duckdb
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from krafty_lib import Krafty, khatri_rao

DOCS = Path(__file__).parents[1] / "docs"
# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = np.array(["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#000000"])
GREY = "0.45"
BADGE = {"boxstyle": "circle", "facecolor": "white"}

CENTRES = np.array([[0, 0], [5, 0], [2.5, 4.3]])
# The rows in each cell of the two views' clusters. Two strays lie beside five clusters.
CELL_SIZES = {(0, 0): 60, (0, 1): 40, (1, 1): 50, (2, 0): 30, (2, 2): 45, (1, 2): 1, (0, 2): 1}
CLUSTER_NAMES = {"first": "ABC", "second": "123"}

# Those with this share of world trade are shown, which keeps their names legible.
LEAST_SHARE = 0.012
N_PARTNERS = 12
WHEAT = "item_code = 15 and year = 2021"


def draw_method() -> Figure:
    cells = np.repeat(list(CELL_SIZES), list(CELL_SIZES.values()), axis=0)
    rng = np.random.default_rng(0)
    views = [rng.normal(CENTRES[labels], 0.6) for labels in cells.T]
    model = Krafty(algorithm="mixture").fit(views)

    figure, axes = plt.subplot_mosaic(
        [["first", "second", "product"], ["scree", "first, joint", "second, joint"]],
        figsize=(10, 6.4),
        layout="constrained",
    )
    for (which, names), view, labels in zip(
        CLUSTER_NAMES.items(), views, model.view_labels_, strict=True
    ):
        draw_points(axes[which], view, GREY, f"1. The {which} view's own clusters")
        for label, name in enumerate(names):
            centre = view[labels == label].mean(axis=0)
            axes[which].text(*centre, name, size=15, ha="center", va="center", bbox=BADGE)
        title = f"4. Joint clusters, in the {which} view"
        draw_points(axes[f"{which}, joint"], view, COLOURS[model.labels_], title)
    draw_product(axes["product"], model)
    model.plot_scree(axes["scree"]).set_title(f"3. Its scree drops after K = {model.n_clusters_}")
    return figure


def draw_points(ax: Axes, view: NDArray, colours: NDArray | str, title: str) -> None:
    ax.scatter(*view.T, s=13, color=colours, linewidths=0)
    ax.set(title=title, xticks=[], yticks=[])


def draw_product(ax: Axes, model: Krafty) -> None:
    product = khatri_rao([np.eye(3)[labels] for labels in model.view_labels_])
    order = np.argsort(product.argmax(axis=1), kind="stable")
    rows, columns = product[order].nonzero()
    ax.barh(rows, 0.9, 1.3, columns - 0.45, color=COLOURS[model.labels_[order]])
    names = [a + b for a in CLUSTER_NAMES["first"] for b in CLUSTER_NAMES["second"]]
    ax.set_xticks(range(len(names)), names)
    ax.set(xlim=(-0.6, len(names) - 0.4), ylim=(len(rows) + 3, -4), yticks=[])
    ax.set(title="2. Their Khatri-Rao product", xlabel="Cell", ylabel="Rows, sorted by cell")


def draw_wheat(db: Path) -> Figure:
    with duckdb.connect(db, read_only=True) as con:
        traders = con.sql(f"""
            select short_name, cluster_name, exports + imports as trade
            from country_exposure
            where {WHEAT} and world_export_share + world_import_share >= {LEAST_SHARE}
            order by sum(exports - imports) over (partition by cluster_id) desc, trade desc
        """).df()
        sales, purchases = (
            con.sql(f"from {view} where {WHEAT}").df() for view in ("export_view", "import_view")
        )
        scree = con.sql(f"from scree where {WHEAT} and matrix = 'joint' order by rank").df()

    figure, axes = plt.subplot_mosaic(
        [["sales", "purchases", "names"], ["scree", "scree", "scree"]],
        figsize=(10, 9.6),
        height_ratios=[4, 1],
        width_ratios=[1, 1, 1.6],
        layout="constrained",
    )
    figure.suptitle("Wheat's largest traders in 2021. Darker is more of the country's trade.")
    draw_shares(axes["sales"], sales, traders, "Whom they sell to", "#08519c")
    draw_shares(axes["purchases"], purchases, traders, "Whom they buy from", "#c24a00")
    axes["sales"].set_yticks(range(len(traders)), traders.short_name)
    axes["names"].set(title="Their cluster", ylim=axes["sales"].get_ylim())
    axes["names"].axis("off")
    for name, members in traders.groupby("cluster_name"):
        axes["names"].text(0, np.mean(members.index), name, va="center", size=8.5)
        for panel in ("sales", "purchases", "names"):
            axes[panel].axhline(members.index[0] - 0.5, color=GREY, linewidth=0.6)

    draw_chord(axes["scree"], scree)
    return figure


def draw_chord(ax: Axes, scree: pd.DataFrame) -> None:
    k = int(scree["rank"][scree.is_elbow].item())
    ranks, squares = scree["rank"].to_numpy()[1:], scree.singular_value.to_numpy()[1:] ** 2
    chord = [ranks[0], ranks[-1] + 1], [squares[0], 0]
    ax.plot(*chord, color=GREY, linewidth=0.8)
    ax.scatter(ranks, squares, s=9, color=np.where(ranks <= k, COLOURS[0], "0.7"))
    top = np.interp(k + 1, *chord)
    ax.vlines(k + 1, squares[k - 1], top, color=GREY, linestyle="dashed", linewidth=0.8)
    ax.text(k + 3, top / 2, f"Farthest below the chord: K = {k}")
    title = "The whole scree, after its first value"
    ax.set(title=title, xlabel="Rank", ylabel="Squared value", xlim=(0, ranks[-1] + 2))


def draw_shares(
    ax: Axes, routes: pd.DataFrame, traders: pd.DataFrame, title: str, colour: str
) -> None:
    partners = routes.groupby("partner_short_name").amount.sum().nlargest(N_PARTNERS).index
    amounts = routes.pivot_table("amount", "short_name", "partner_short_name")
    shown = amounts.reindex(index=traders.short_name, columns=partners).fillna(0)
    shades = LinearSegmentedColormap.from_list("", ["white", colour])
    ax.imshow(shown.div(traders.trade.to_numpy(), axis=0), shades, vmax=0.4, aspect="auto")
    ax.set_xticks(range(len(partners)), partners, rotation=90)
    ax.set(title=title, yticks=[])


def save(figure: Figure, name: str) -> None:
    """A palette keeps the file small."""
    figure.savefig(png := io.BytesIO(), dpi=100)
    picture = Image.open(png).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    picture.save(DOCS / name, optimize=True)


if __name__ == "__main__":
    plt.rcParams.update({"font.size": 9.5, "axes.titlesize": 10.5, "axes.titlelocation": "left"})
    save(draw_method(), "method.png")
    save(draw_wheat(Path(sys.argv[1])), "wheat-clusters.png")
