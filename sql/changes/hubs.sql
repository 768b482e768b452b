-- One row per item, year and likely re-export hub. By its trade alone a hub looks like a grower
-- that also buys, such as Brazil in wheat. So it must be a known entrepot: Belgium-Luxembourg,
-- Djibouti, Hong Kong, Macao, the Netherlands, Panama, Singapore, the UAE or Belgium.
create or replace view krafty_internal.hubs as
with entrepots as (
    select
        item_code,
        year,
        country_code,
        max(case side when 'export' then amount else 0 end) as exports,
        max(case side when 'import' then amount else 0 end) as imports
    from krafty_internal.trader_sides
    where country_code in (15, 72, 96, 128, 150, 166, 200, 225, 255)
    group by all
)

select item_code, year, country_code, true as is_likely_hub
from entrepots
join krafty_internal.settled_years using (item_code, year)
cross join krafty_internal.limits
where exports >= hub_share * world_amount
    and exports between hub_least_resold * imports and hub_most_resold * imports;
