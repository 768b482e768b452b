-- One row per item or group, year and country that grows or trades it.
create or replace view domestic_supply as
select
    item_code,
    item,
    year,
    country_code,
    iso3,
    country,
    production,
    imports,
    exports,
    supply,
    import_dependence,
    carried_share,
    -- An analysed item's own record comes first, since it may be of an earlier release.
    (is_silent_on_item or not list_has_all(coalesce(own_sides, []), silent_sides)) is true
        as is_silent,
    krafty_internal.missing_crops(crops, crop_codes) as missing_items,
    short_name
from krafty_internal.supply_balances(null::integer[])
join krafty_internal.areas using (country_code)
left join (
    select item_code, list({'code': crop_code, 'name': crop} order by crop_code) as crops
    from krafty_internal.named_crops
    where item_code >= 1000000
    group by item_code
) using (item_code)
left join (
    select
        item_code, year, country_code,
        list(side) as own_sides,
        bool_or(is_silent) as is_silent_on_item
    from krafty_internal.trader_sides
    group by all
) using (item_code, year, country_code)
left join (
    select year, country_code, list(side) as silent_sides
    from krafty_internal.source_sides
    where is_silent
    group by all
) using (year, country_code);
