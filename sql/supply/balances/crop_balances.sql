-- One row per item or group (null: all), crop, year with trade, and country: what came and went.
create or replace macro krafty_internal.crop_balances(item_codes) as table
with entries as (
    select
        item_code, item, crop_code, year,
        case when is_import then importer_code else exporter_code end as country_code,
        case when is_import then tonnes end as imported,
        case when not is_import then tonnes end as exported,
        case when is_import then carried end as carried
    from krafty_internal.crop_routes(item_codes)
    cross join (values (true), (false)) as ends (is_import)
    union all by name
    select crops.*, year, country_code, tonnes as produced
    from krafty_internal.production
    join (
        select distinct item_code, item, crop_code
        from krafty_internal.supply_members
        where coalesce(list_contains(item_codes, item_code), true)
    ) as crops on crop_code = production.item_code
)

select
    item_code,
    item,
    crop_code,
    year,
    country_code,
    max(produced) as production,
    coalesce(krafty_internal.exact_sum(imported), 0) as imports,
    coalesce(krafty_internal.exact_sum(exported), 0) as exports,
    coalesce(krafty_internal.exact_sum(carried), 0) as carried_imports
from entries
group by item_code, item, crop_code, year, country_code
qualify max(imports) over (partition by item_code, item, crop_code, year) > 0;
