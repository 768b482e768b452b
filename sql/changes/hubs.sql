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
),

resellers as (
    select item_code, year, country_code, imports
    from traders
    join krafty_internal.settled_years using (item_code, year)
    cross join krafty_internal.limits
    where exports >= hub_share * world_amount
        and exports between hub_least_resold * imports and hub_most_resold * imports
),

members as (
    select resellers.*, case when figure = 'tonnes' then tonnes end as produced
    from resellers
    join krafty_internal.settled_items using (item_code)
    join krafty_internal.item_members using (item_code)
    left join (select * rename (item_code as member_code) from krafty_internal.production)
        using (member_code, year, country_code)
)

select item_code, year, country_code, true as is_likely_hub
from members
group by item_code, year, country_code, imports
having case
    when count(produced) = count(*) then imports > sum(produced)
    -- By its trade alone a hub looks like a grower that also buys, such as Brazil in wheat. So it
    -- must be a known entrepot: Belgium-Luxembourg, Djibouti, Hong Kong, Macao, the Netherlands,
    -- Panama, Singapore, the UAE or Belgium.
    else country_code in (15, 72, 96, 128, 150, 166, 200, 225, 255)
end;
