-- One row per shock that a change in the country's own production explains, with a sentence on it.
create or replace view krafty_internal.shock_harvests as
with harvests as (
    select
        item_code,
        year,
        country_code,
        side,
        was,
        produced as became,
        -- More production means more to export, or less to import.
        (became - was) / nullif(to_amount - from_amount, 0)
            * case side when 'export' then 1 else -1 end as explained_share
    from krafty_internal.shocks
    join krafty_internal.analysed_production using (item_code, year, country_code)
    join (
        select item_code, year as from_year, country_code, produced as was
        from krafty_internal.analysed_production
    ) using (item_code, from_year, country_code)
    where kind <> 'switch'
)

select
    item_code,
    year,
    country_code,
    side,
    case when cpc_code like '01%' then 'Its harvest ' else 'Its production ' end
    || krafty_internal.movement(was, became, 't') || '.' as harvest
from harvests
join krafty_internal.catalogue using (item_code)
-- Production changed by a fifth, and by half as much as trade did. Smaller changes often go along
-- with a shock by chance.
where explained_share >= 0.5 and abs(became - was) >= 0.2 * greatest(was, became);
