-- One row per item, year and likely re-export hub: a sizeable exporter that sells on a good part of
-- what it buys, and whose exports were mostly grown elsewhere.
create or replace view krafty_internal.hubs as
with traders as (
    select
        item_code,
        year,
        country_code,
        max(case side when 'export' then amount + held_amount else 0 end) as exports,
        max(case side when 'import' then amount + held_amount else 0 end) as imports
    from krafty_internal.trader_sides
    group by all
)

select item_code, year, country_code, true as is_likely_hub
from traders
join krafty_internal.settled_years using (item_code, year)
left join krafty_internal.analysed_production using (item_code, year, country_code)
cross join krafty_internal.limits
where exports >= hub_share * world_amount
    and exports between hub_least_resold * imports and hub_most_resold * imports
    -- Without production, a hub looks like a grower that also buys, such as Brazil in wheat. It
    -- must then be a known entrepot: Belgium-Luxembourg, Djibouti, Hong Kong, Macao, the
    -- Netherlands, Panama, Singapore, the UAE or Belgium.
    and coalesce(imports > produced, country_code in (15, 72, 96, 128, 150, 166, 200, 225, 255));
