-- One row per year and shock among that year's largest across all items, the largest first.
-- An item with merged countries repeats the plain item's shocks of everyone else.
with once as (
    from trade_shocks
    qualify row_number() over (
        partition by year, country_code, side, round(from_amount), round(to_amount), unit
        order by item_code
    ) = 1
)

select
    year,
    item_code,
    country_code as country,
    kind,
    krafty_internal.shock_label(kind, side) as label,
    description as text
from once
qualify row_number() over (partition by year order by size desc, item_code, rank) <= 40
order by year, size desc, item_code, rank;
