-- One row per item or group (null: all), year and country. A group adds up the crops whose
-- production is known there, so that trade and harvest are of the same goods; if none is known, it
-- adds up all trade.
create or replace macro krafty_internal.supply_balances(item_codes) as table
with totals as (
    select
        item_code,
        item,
        year,
        country_code,
        production is not null as is_known,
        krafty_internal.exact_sum(production) as production,
        krafty_internal.exact_sum(imports) as imports,
        krafty_internal.exact_sum(exports) as exports,
        krafty_internal.exact_sum(carried_imports) as carried_imports,
        list(crop_code) as crop_codes
    from krafty_internal.crop_balances(item_codes)
    group by 1, 2, 3, 4, 5
    qualify is_known = bool_or(is_known) over (partition by item_code, item, year, country_code)
)

select
    item_code,
    item,
    year,
    country_code,
    production,
    imports,
    exports,
    production + imports - exports as supply,
    case when supply > 0 then (imports - exports) / supply end as import_dependence,
    carried_imports / nullif(imports, 0) as carried_share,
    crop_codes
from totals
where production > 0 or imports > 0 or exports > 0;
