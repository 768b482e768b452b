"""The parts of the world that a cluster's name may mention."""

from functools import cache
from typing import NamedTuple

import numpy as np

from krafty_lib.method.arrays import Floats
from krafty_lib.trade.matrix import Trader


class NamedRegion(NamedTuple):
    """`parts` lists the regions of the area table, and the ISO codes, that make it up."""

    noun: str
    adjective: str
    parts: str


_SUB_SAHARAN = "Eastern Africa, Middle Africa, Southern Africa, Western Africa"
_EUROPE = "Eastern Europe, Northern Europe, Southern Europe, Western Europe, CYP"
_LATIN = "Central America, South America, Caribbean"
_FAR_EAST = "Eastern Asia, South-eastern Asia"
_PACIFIC = "Melanesia, Micronesia, Polynesia, Australia and New Zealand"
_GULF = "SAU, ARE, QAT, KWT, BHR, OMN, IRQ, IRN"
_MIDDLE_EAST = f"{_GULF}, YEM, JOR, LBN, SYR, ISR, PSE, TUR, EGY"

# Of two that describe a cluster equally well, the earlier is used.
PLACES = (
    NamedRegion("the Black Sea", "Black Sea", "RUS, UKR, ROU, BGR, MDA, TUR, GEO"),
    NamedRegion("the Nordic countries", "Nordic", "DNK, FIN, ISL, NOR, SWE, FRO, GRL, ALA"),
    NamedRegion("the Baltic", "Baltic", "EST, LVA, LTU, POL, FIN, SWE, DNK"),
    NamedRegion(
        "the Balkans", "Balkan", "ALB, BIH, BGR, HRV, GRC, MKD, MNE, ROU, SRB, SVN, SCG, YUG"
    ),
    NamedRegion(
        "Central Europe", "Central European", "AUT, CZE, DEU, HUN, POL, SVK, SVN, CHE, HRV, CSK"
    ),
    NamedRegion(
        "Western Europe", "Western European", "Western Europe, GBR, IRL, ESP, PRT, ITA, AND"
    ),
    NamedRegion("Northern Europe", "Northern European", "Northern Europe, GRL"),
    NamedRegion("Southern Europe", "Southern European", "Southern Europe, CYP"),
    NamedRegion("Eastern Europe", "Eastern European", "Eastern Europe, EST, LVA, LTU"),
    NamedRegion("Europe", "European", _EUROPE),
    NamedRegion("Central Asia", "Central Asian", "Central Asia, AFG, MNG"),
    NamedRegion(
        "the former Soviet Union",
        "Post-Soviet",
        "Central Asia, RUS, UKR, BLR, MDA, ARM, AZE, GEO, EST, LVA, LTU",
    ),
    NamedRegion("the Gulf", "Gulf", _GULF),
    NamedRegion("the Middle East", "Middle Eastern", _MIDDLE_EAST),
    NamedRegion("South Asia", "South Asian", "Southern Asia"),
    NamedRegion("East Asia", "East Asian", "Eastern Asia"),
    NamedRegion("South-East Asia", "South-East Asian", "South-eastern Asia"),
    NamedRegion("Asia", "Asian", f"{_FAR_EAST}, Southern Asia, Central Asia, Western Asia"),
    NamedRegion("the Pacific", "Pacific", _PACIFIC),
    NamedRegion("Asia-Pacific", "Asia-Pacific", f"{_FAR_EAST}, Southern Asia, {_PACIFIC}"),
    NamedRegion("North Africa", "North African", "Northern Africa"),
    NamedRegion("West Africa", "West African", "Western Africa"),
    NamedRegion("Central Africa", "Central African", "Middle Africa"),
    NamedRegion("East Africa", "East African", "Eastern Africa"),
    NamedRegion("southern Africa", "Southern African", "Southern Africa, AGO, MOZ, MWI, ZMB, ZWE"),
    NamedRegion("Africa", "African", f"{_SUB_SAHARAN}, Northern Africa"),
    NamedRegion(
        "the Mediterranean",
        "Mediterranean",
        "Southern Europe, FRA, CYP, TUR, SYR, LBN, ISR, PSE, EGY, LBY, TUN, DZA, MAR",
    ),
    NamedRegion(
        "Africa and the Middle East",
        "African and Middle Eastern",
        f"{_SUB_SAHARAN}, Northern Africa, {_MIDDLE_EAST}",
    ),
    NamedRegion("North America", "North American", "Northern America, MEX"),
    NamedRegion("Central America", "Central American", "Central America"),
    NamedRegion("the Caribbean", "Caribbean", "Caribbean, BLZ, GUY, SUR, BMU"),
    NamedRegion("South America", "South American", "South America"),
    NamedRegion("Latin America", "Latin American", "Central America, South America, CUB, DOM, HTI"),
    NamedRegion("Latin America and the Caribbean", "Latin American and Caribbean", _LATIN),
    NamedRegion("the Americas", "Western Hemisphere", f"{_LATIN}, Northern America"),
)


@cache
def lies_in(trader: Trader) -> Floats:
    """For each place, 1 if the trader is in it and else 0."""
    own = {trader.region, trader.iso3}
    return np.array([not own.isdisjoint(place.parts.split(", ")) for place in PLACES], float)
