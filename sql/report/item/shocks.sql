-- One row per item and shock, the largest first.
select
    item_code,
    year,
    country_code as country,
    partner_code as partner,
    side,
    kind,
    krafty_internal.shock_label(kind, side) as label,
    from_amount,
    to_amount,
    round(world_share, 4) as world_share,
    description as text
from trade_shocks
where item_code in (select unnest($items))
order by item_code, size desc, year, rank;
