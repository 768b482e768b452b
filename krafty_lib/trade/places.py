"""The parts of the world that a cluster's name may mention."""

from functools import cache
from typing import NamedTuple

import numpy as np

from krafty_lib.method.arrays import Floats
from krafty_lib.trade.matrix import Trader


class Region(NamedTuple):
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
    Region("the Black Sea", "Black Sea", "RUS, UKR, ROU, BGR, MDA, TUR, GEO"),
    Region("the Nordic countries", "Nordic", "DNK, FIN, ISL, NOR, SWE, FRO, GRL, ALA"),
    Region("the Baltic", "Baltic", "EST, LVA, LTU, POL, FIN, SWE, DNK"),
    Region("the Balkans", "Balkan", "ALB, BIH, BGR, HRV, GRC, MKD, MNE, ROU, SRB, SVN, SCG, YUG"),
    Region(
        "Central Europe", "Central European", "AUT, CZE, DEU, HUN, POL, SVK, SVN, CHE, HRV, CSK"
    ),
    Region("Western Europe", "Western European", "Western Europe, GBR, IRL, ESP, PRT, ITA, AND"),
    Region("Northern Europe", "Northern European", "Northern Europe, GRL"),
    Region("Southern Europe", "Southern European", "Southern Europe, CYP"),
    Region("Eastern Europe", "Eastern European", "Eastern Europe, EST, LVA, LTU"),
    Region("Europe", "European", _EUROPE),
    Region("Central Asia", "Central Asian", "Central Asia, AFG, MNG"),
    Region(
        "the former Soviet Union",
        "Post-Soviet",
        "Central Asia, RUS, UKR, BLR, MDA, ARM, AZE, GEO, EST, LVA, LTU",
    ),
    Region("the Gulf", "Gulf", _GULF),
    Region("the Middle East", "Middle Eastern", _MIDDLE_EAST),
    Region("South Asia", "South Asian", "Southern Asia"),
    Region("East Asia", "East Asian", "Eastern Asia"),
    Region("South-East Asia", "South-East Asian", "South-eastern Asia"),
    Region("Asia", "Asian", f"{_FAR_EAST}, Southern Asia, Central Asia, Western Asia"),
    Region("the Pacific", "Pacific", _PACIFIC),
    Region("Asia-Pacific", "Asia-Pacific", f"{_FAR_EAST}, Southern Asia, {_PACIFIC}"),
    Region("North Africa", "North African", "Northern Africa"),
    Region("West Africa", "West African", "Western Africa"),
    Region("Central Africa", "Central African", "Middle Africa"),
    Region("East Africa", "East African", "Eastern Africa"),
    Region("southern Africa", "Southern African", "Southern Africa, AGO, MOZ, MWI, ZMB, ZWE"),
    Region("Africa", "African", f"{_SUB_SAHARAN}, Northern Africa"),
    Region(
        "the Mediterranean",
        "Mediterranean",
        "Southern Europe, FRA, CYP, TUR, SYR, LBN, ISR, PSE, EGY, LBY, TUN, DZA, MAR",
    ),
    Region(
        "Africa and the Middle East",
        "African and Middle Eastern",
        f"{_SUB_SAHARAN}, Northern Africa, {_MIDDLE_EAST}",
    ),
    Region("North America", "North American", "Northern America, MEX"),
    Region("Central America", "Central American", "Central America"),
    Region("the Caribbean", "Caribbean", "Caribbean, BLZ, GUY, SUR, BMU"),
    Region("South America", "South American", "South America"),
    Region("Latin America", "Latin American", "Central America, South America, CUB, DOM, HTI"),
    Region("Latin America and the Caribbean", "Latin American and Caribbean", _LATIN),
    Region("the Americas", "Western Hemisphere", f"{_LATIN}, Northern America"),
)


@cache
def lies_in(trader: Trader) -> Floats:
    """For each place, 1 if the trader is in it and else 0."""
    own = {trader.region, trader.iso3}
    return np.array([not own.isdisjoint(place.parts.split(", ")) for place in PLACES], float)
