"""Draw the picture of the Python API's first example.

python -m benchmarks.method.picture docs/wines.png
"""

import sys

import matplotlib.pyplot as plt
from sklearn.datasets import load_wine

from krafty_lib import Krafty

SHOWN = {"chemistry": ["alcohol", "flavanoids"], "colour": ["color_intensity", "proline"]}


def main() -> None:
    wines, variety = load_wine(return_X_y=True, as_frame=True)
    model = Krafty().fit({"chemistry": wines.iloc[:, :7], "colour": wines.iloc[:, 7:]})
    is_wrong = variety != variety.groupby(model.labels_).transform(lambda own: own.mode()[0])
    figure, axes = plt.subplots(1, 3, figsize=(10, 3.2), layout="constrained")
    for ax, (name, (x, y)) in zip(axes, SHOWN.items(), strict=False):
        for label, own in wines.groupby(model.labels_):
            ax.scatter(own[x], own[y], s=14, marker="os^"[label], color=f"C{[0, 1, 4][label]}")
        rings = {"s": 90, "facecolors": "none", "edgecolors": "black"}
        ax.scatter(x, y, data=wines[is_wrong], **rings)
        ax.set(title=f"Two features of the {name} view", xlabel=x, ylabel=y)
        ax.spines[["top", "right"]].set_visible(False)
    model.plot_scree(axes[2]).set_title("Scree of the views together")
    figure.savefig(sys.argv[1], dpi=90, metadata={"Software": None})


if __name__ == "__main__":
    main()
