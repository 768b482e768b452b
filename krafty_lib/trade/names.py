"""Names that say who is in a cluster and what they share: "Pacific buyers from Australia"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from krafty_lib.method.arrays import Ints
from krafty_lib.trade.claims import Facts, Flags
from krafty_lib.trade.places import PLACES, POSITION_OF
from krafty_lib.trade.results import Claim, Role
from krafty_lib.words import listed

ANY_ROLE: tuple[Role, ...] = ("buyers", "exporters", "traders")
PREPOSITIONS: dict[Role, str] = {"exporters": "to", "buyers": "from", "traders": "with"}
FEW: dict[Role, str] = {"exporters": "Few exports", "buyers": "Few imports"}

# A cluster keeps a name that fits this share of its members, whatever else could be said.
GOOD_FIT = 0.75
# Down to a half, it keeps the name unless another scores this much more.
NAME_LOYALTY = 0.15
# A leader stays in a name while it trades this share of what the largest member does.
LEADER_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Name:
    """`trades_so` and `fits` say of each member whether its trade, and all else, is as claimed."""

    text: str
    claim: Claim
    trades_so: Flags
    fits: Flags


def name_clusters(
    facts: Facts,
    members: Mapping[int, Ints],
    earlier: Mapping[int, Claim],
    roles: tuple[Role, ...] = ANY_ROLE,
) -> dict[int, Name]:
    """A different name for each cluster, by id. A cluster keeps an `earlier` claim that holds."""
    names: dict[int, Name] = {}
    chosen = {id_: _choose(facts, each, earlier.get(id_), roles) for id_, each in members.items()}
    taken: set[str] = set()
    for id_ in sorted(members, key=lambda id_: chosen[id_].claim != earlier.get(id_)):
        name = chosen[id_]
        if name.text in taken:
            claim = replace(name.claim, leaders=_leaders(facts, members[id_], name.claim.role))
            name = replace(name, claim=claim, text=_word(facts, claim, len(members[id_])))
        if name.text in taken:
            name = replace(name, text=f"{name.text} ({id_})")
        taken.add(name.text)
        names[id_] = name
    return names


def _choose(facts: Facts, members: Ints, old: Claim | None, roles: tuple[Role, ...]) -> Name:
    if facts.is_one_sided and 2 * np.count_nonzero(facts.totals[roles[0]][members]) <= len(members):
        is_idle = facts.totals[roles[0]][members] == 0
        return Name(FEW[roles[0]], Claim(roles[0]), is_idle, is_idle)
    kept = _checked(facts, members, old) if old else None
    fit = kept.fits.mean() if kept else 0
    if kept and fit >= GOOD_FIT and not kept.claim.is_mixed:
        return kept
    score, claim = facts.best_claim(members, roles)
    if kept and fit > 0.5 and fit + facts.worth(kept.claim) + NAME_LOYALTY >= score:
        return kept
    return _checked(facts, members, claim)


def _checked(facts: Facts, members: Ints, claim: Claim) -> Name:
    """The claim in words, with leaders wherever nothing else says who is meant."""
    sizes = facts.totals[claim.role][members]
    large = facts.matrix.countries[members[sizes >= LEADER_SHARE * sizes.max()]].tolist()
    needs_leaders = len(members) == 1 or not (
        claim.place or (claim.role == "buyers" and claim.partners)
    )
    if not set(claim.leaders) <= set(large) or (needs_leaders and not claim.leaders):
        claim = replace(claim, leaders=_leaders(facts, members, claim.role))
    return Name(_word(facts, claim, len(members)), claim, *facts.check(claim, members))


def _leaders(facts: Facts, members: Ints, role: Role) -> tuple[int, ...]:
    sizes = facts.totals[role][members]
    top = np.argsort(-sizes, kind="stable")[:2]
    # Twice the share that keeps a leader in a name, so that none is there for one year only.
    large = members[top[sizes[top] >= 2 * LEADER_SHARE * sizes.max()]]
    return tuple(facts.matrix.countries[large].tolist())


def _word(facts: Facts, claim: Claim, n_members: int) -> str:
    def called(codes: tuple[int, ...]) -> str:
        known = (facts.position_of[code] for code in codes if code in facts.position_of)
        return listed(facts.matrix.traders[position].name for position in known)

    whom = claim.partner_place or called(claim.partners)
    preposition = "within" if whom == claim.place else PREPOSITIONS[claim.role]
    trade = f" {preposition} {whom}" if whom else ""
    if n_members == 1:
        return f"{called(claim.leaders)}, {claim.role.removesuffix('s')}{trade}"
    place = PLACES[POSITION_OF[claim.place]].adjective if claim.place else None
    text = " ".join(filter(None, ["mixed" * claim.is_mixed, place, claim.role])) + trade
    leaders = f", led by {called(claim.leaders)}" if claim.leaders else ""
    return text[0].upper() + text[1:] + leaders
