-- One row per pair of years and country: its change, the verdict on it, and the evidence.
create or replace macro krafty_internal.judge_countries(for_item, year_pairs) as table
with item_moves as (
    select * from krafty_internal.country_moves(for_item, year_pairs)
),

item_territories as materialized (
    select * from krafty_internal.pair_territories(for_item, year_pairs)
),

item_routes as (
    select * from krafty_internal.pair_routes(for_item, year_pairs, 'item_territories')
),

item_unit as (
    select unit from krafty_internal.item_measures where item_code = for_item
)

-- DuckDB 1.2 doesn't see `materialized` in a macro that a later version stored, and would plan
-- every use of each step anew, for minutes. It does see it in text that it parses itself.
select *
from query($$
    with moves as materialized (from item_moves),
    territories as materialized (from item_territories),
    partners as materialized (from krafty_internal.pair_partners('item_routes')),
    crossings as materialized (from krafty_internal.side_crossings('moves', 'partners')),
    findings as materialized (from krafty_internal.side_findings('moves', 'partners', 'crossings')),
    stories as materialized (
        from krafty_internal.describe_sides('findings', 'partners', 'territories', (from item_unit))
    )
    from krafty_internal.give_verdicts('moves', 'stories', 'territories')
$$);
