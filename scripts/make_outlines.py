"""Rewrite the reports' world map from Natural Earth, as the npm package world-atlas ships it.

npm pack world-atlas@2.0.2
python scripts/make_outlines.py world-atlas-2.0.2.tgz
"""

import json
import sys
import tarfile
from collections import defaultdict
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "krafty_lib" / "report" / "assets" / "world.json"

ANTARCTICA = "010"
# Natural Earth draws who controls a place; FAO counts it under its UN M49 code.
CODES_BY_NAME = {"N. Cyprus": "196", "Somaliland": "706", "Kosovo": "688"}
CODES_BY_PLACE = {"804": (34.3, 45.3), "254": (-53.2, 3.9)}  # Crimea, French Guiana

# Longitude and latitude of FAO's areas that Natural Earth files under another, or not at all.
EXTRA_POINTS = {
    "074": (3.4, -54.4),  # Bouvet Island
    "128": (-171.7, -2.8),  # Canton and Enderbury Islands
    "162": (105.6, -10.5),  # Christmas Island
    "166": (96.9, -12.2),  # Cocos (Keeling) Islands
    "175": (45.2, -12.8),  # Mayotte
    "254": (-53.2, 3.9),  # French Guiana
    "312": (-61.6, 16.2),  # Guadeloupe
    "396": (-169.5, 16.7),  # Johnston Island
    "474": (-61.0, 14.6),  # Martinique
    "488": (-177.4, 28.2),  # Midway Island
    "530": (-68.9, 12.2),  # Netherlands Antilles
    "535": (-68.3, 12.2),  # Bonaire, Sint Eustatius and Saba
    "582": (151.8, 7.4),  # Pacific Islands Trust Territory
    "638": (55.5, -21.1),  # Réunion
    "680": (-2.4, 49.4),  # Sark
    "744": (16.0, 78.5),  # Svalbard and Jan Mayen
    "772": (-171.9, -9.2),  # Tokelau
    "830": (-2.3, 49.3),  # Channel Islands
    "872": (166.6, 19.3),  # Wake Island
}


def polygons(topology):
    """Each polygon's M49 code and arcs, with the measures of its outer ring."""
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    for country in topology["objects"]["countries"]["geometries"]:
        code = country.get("id") or CODES_BY_NAME.get(country["properties"]["name"])
        if code in (None, ANTARCTICA):
            continue
        for rings in [country["arcs"]] if country["type"] == "Polygon" else country["arcs"]:
            ring = np.vstack([arcs[i] if i >= 0 else arcs[~i][::-1] for i in rings[0]])
            yield code, rings, *measure(ring)


def measure(ring):
    """A ring's area, the room around its centre, and that centre, all in degrees."""
    x, y = np.unwrap(ring[:, 0], period=360), ring[:, 1]
    cross = x[:-1] * y[1:] - x[1:] * y[:-1]
    if abs(cross.sum()) < 1e-9:
        return 0.0, 0.0, (x[0], y[0])
    lon, lat = ((v[:-1] + v[1:]) @ cross / (3 * cross.sum()) for v in (x, y))
    narrowing = np.cos(np.radians(lat))
    room = np.hypot((x - lon) * narrowing, y - lat).min()
    return abs(cross.sum()) / 2 * narrowing, room, ((lon + 180) % 360 - 180, lat)


def outlines(topology):
    """The coarse outlines, one geometry per M49 code."""
    parts = list(polygons(topology))
    codes = [code for code, *_ in parts]
    for code, place in CODES_BY_PLACE.items():
        codes[np.argmin([np.hypot(*np.subtract(centre, place)) for *_, centre in parts])] = code
    grouped = defaultdict(list)
    for code, (_, rings, *_) in zip(codes, parts, strict=True):
        grouped[code].append(rings)
    shapes = [{"type": "MultiPolygon", "id": code, "arcs": grouped[code]} for code in grouped]
    countries = {"type": "GeometryCollection", "geometries": shapes}
    return topology | {"objects": {"countries": countries}}


def points(topology):
    """Longitude, latitude, area and room for a label, of each country's largest polygon."""
    by_area = sorted(polygons(topology), key=lambda part: part[2])
    found = {code: (*centre, area, room) for code, _, area, room, centre in by_area}
    found |= {code: (*place, 0, 0) for code, place in EXTRA_POINTS.items()}
    return {code: [round(float(value), 2) for value in found[code]] for code in sorted(found)}


def main(package):
    with tarfile.open(package) as archive:
        coarse, fine = (
            json.load(archive.extractfile(f"package/countries-{scale}.json"))
            for scale in ("110m", "10m")
        )
        licence = archive.extractfile("package/LICENSE").read().decode()
    world = {
        "credit": "Natural Earth 4.1.0 (public domain), from the npm package world-atlas 2.0.2",
        "licence": licence,
        "outlines": outlines(coarse),
        "points": points(fine),
    }
    TARGET.write_text(json.dumps(world, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
