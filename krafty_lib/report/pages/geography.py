"""Where each country is drawn. scripts/make_outlines.py writes the outlines and points."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from krafty_lib.report.pages.rendering import read_asset
from krafty_lib.report.queries.rows import Area

# In square degrees; about 20,000 km². A smaller country is a few pixels wide, so it gets a dot.
SMALL_AREA = 1.6

# Each view's central meridian, its height over its width, and points that it must hold.
REGIONS = {
    "World": (11, 0.46, [(-160, 0), (-170, 0), (0, 84), (0, -56)]),
    "Africa": (20, 0.9, [(-27, 15), (62, -20), (10, 38), (20, -36)]),
    "Asia": (88, 0.75, [(26, 38), (146, 40), (70, 56), (120, -11)]),
    "Europe": (15, 0.75, [(-24, 65), (-10, 37), (48, 41), (25, 71), (25, 34)]),
    "North America": (-95, 0.8, [(-130, 50), (-55, 13), (-80, 6), (-100, 65)]),
    "South America": (-60, 1.0, [(-84, 0), (-33, -7), (-70, 14), (-68, -56)]),
    "Oceania": (170, 0.6, [(111, -25), (-135, -18), (145, 17), (170, -48)]),
}


@cache
def _world() -> dict[str, Any]:
    world: dict[str, Any] = json.loads(read_asset("world.json"))
    return world


def map_frame() -> dict[str, Any]:
    """What every map needs, whatever it shows."""
    regions = {
        name: {"meridian": meridian, "aspect": aspect, "edges": edges}
        for name, (meridian, aspect, edges) in REGIONS.items()
    }
    return {"outlines": _world()["outlines"], "regions": regions}


def place(area: Area, areas: Mapping[int, Area]) -> dict[str, Any]:
    """A country's outlines and point. One that has neither is named beside the map."""
    heirs = _territory(area, areas)
    points = [_world()["points"][m49] for m49 in heirs]
    lon, lat, size, room = max(points, key=lambda point: point[2], default=(None, None, 0, 0))
    shapes = [m49 for m49 in heirs if m49 in _outlined()]
    return {
        "code": area.country_code,
        "name": area.name,
        "aliases": [alias for alias in (area.name, area.country, area.iso3) if alias],
        "shapes": shapes,
        "lon": lon,
        "lat": lat,
        "room": room,
        "isSmall": size < SMALL_AREA or not shapes,
        "hasEnded": bool(area.successor_codes),
    }


def is_on_map(area: Area, areas: Mapping[int, Area]) -> bool:
    return bool(_territory(area, areas))


def _territory(area: Area, areas: Mapping[int, Area]) -> list[str]:
    """The M49 codes that stand for a country today: its own, or else its successors'."""
    if area.m49 is not None and area.m49 in _world()["points"]:
        return [area.m49]
    return [m49 for code in area.successor_codes for m49 in _territory(areas[code], areas)]


@cache
def _outlined() -> frozenset[str]:
    shapes = _world()["outlines"]["objects"]["countries"]["geometries"]
    return frozenset(shape["id"] for shape in shapes)
