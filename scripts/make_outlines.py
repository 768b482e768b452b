"""Rewrite the reports' world map from Natural Earth, as world-atlas (npm, ISC licence) ships it.

The map is stored projected, as SVG paths, so that pages and pictures only have to colour it.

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
    "XKX": (20.9, 42.6),  # Kosovo, which has no M49 code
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

MERIDIAN = 11  # puts the map's edge in the Bering Strait
UNITS_PER_RADIAN = 700
# In square degrees; about 20,000 km². A smaller country is a few pixels wide, so it gets a dot.
SMALL_AREA = 1.6
# Points that each zoom must hold. Longitudes over 180 keep the Pacific in one piece.
ZOOMS = {
    "World": [(-139, 0), (212, -18), (0, 84), (0, -56)],
    "Africa": [(-27, 15), (62, -20), (10, 38), (20, -36)],
    "Asia": [(40, 38), (150, 0), (70, 56), (120, -11)],
    "Caribbean": [(-95, 16), (-57, 13), (-78, 28), (-78, 6)],
    "Europe": [(-24, 65), (-11, 37), (50, 41), (25, 71), (25, 34)],
    "Middle East": [(24, 30), (64, 25), (40, 44), (45, 11)],
    "North America": [(-128, 40), (-50, 47), (-80, 6), (-100, 70)],
    "South America": [(-84, 0), (-33, -7), (-70, 14), (-68, -56)],
    "Oceania": [(110, -25), (212, -18), (145, 17), (170, -48)],
}


def project(lon, lat):
    """The Natural Earth projection (Šavrič, Jenny, Patterson, Petrovič and Hurni, 2011)."""
    across, up = np.radians(np.subtract(lon, MERIDIAN)), np.radians(lat)
    x = np.polyval([-0.001529, 0.003971, 0, 0, -0.013791, -0.131979, 0.8707], up**2) * across
    y = np.polyval([-0.005916, 0.028874, -0.044475, 0, 0.015085, 1.007226], up**2) * up
    return np.rint(np.stack([x, -y], axis=-1) * UNITS_PER_RADIAN).astype(int)


def polygons(topology):
    """Each polygon's M49 code and rings, with the measures of its outer ring."""
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    for country in topology["objects"]["countries"]["geometries"]:
        code = country.get("id") or CODES_BY_NAME.get(country["properties"]["name"])
        if code in (None, ANTARCTICA):
            continue
        for polygon in [country["arcs"]] if country["type"] == "Polygon" else country["arcs"]:
            rings = [np.vstack([arcs[i] if i >= 0 else arcs[~i][::-1] for i in r]) for r in polygon]
            yield code, rings, *measure(rings[0])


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


def eastward(lon, lat):
    """A longitude as drawn: the islands of the Pacific lie to the right of Australia."""
    return lon + 360 if (lon < -125 and lat < 0) or (lon < -165 and lat < 30) else lon


def path(ring, centre):
    lon = np.unwrap(ring[:, 0], period=360)
    lon += 360 * np.rint((eastward(*centre) - lon.mean()) / 360)
    start, *steps = np.diff(project(lon, ring[:, 1]), axis=0, prepend=0)
    moves = " ".join(f"{x} {y}" for x, y in steps if x or y)
    return f"M{start[0]} {start[1]}l{moves}z".replace(" -", "-") if moves else ""


def outlines(topology):
    """The coarse outlines, one path per M49 code."""
    parts = list(polygons(topology))
    codes = [code for code, *_ in parts]
    for code, place in CODES_BY_PLACE.items():
        codes[np.argmin([np.hypot(*np.subtract(centre, place)) for *_, centre in parts])] = code
    paths = defaultdict(str)
    for code, (_, rings, *_, centre) in zip(codes, parts, strict=True):
        paths[code] += "".join(path(ring, centre) for ring in rings)
    return paths


def places(coarse, fine):
    """By M49 code: the outline, the centre and its room for a label, and whether to add a dot."""
    by_area = sorted(polygons(fine), key=lambda part: part[2])
    found = {code: (area, room, centre) for code, _, area, room, centre in by_area}
    found |= {code: (0, 0, place) for code, place in EXTRA_POINTS.items()}
    paths = outlines(coarse)
    return {
        code: {
            "path": paths.get(code, ""),
            "centre": project(eastward(lon, lat), lat).tolist(),
            "room": round(np.radians(room) * UNITS_PER_RADIAN),
            "is_dot": bool(area < SMALL_AREA or code not in paths),
        }
        for code, (area, room, (lon, lat)) in sorted(found.items())
    }


def box(points):
    """Left, top, width and height."""
    corners = project(*np.transpose(points))
    return [*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist()]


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
        "zooms": {name: box(points) for name, points in ZOOMS.items()},
        "places": places(coarse, fine),
    }
    TARGET.write_text(json.dumps(world, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
