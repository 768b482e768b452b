-- One row per item, crop, country and inflow to its pool in a year: a route, its harvest, or tonnes
-- of unknown origin. A country pools its harvest and its imports, and both what it uses and what it
-- exports have the pool's mix (Kastner and others, 2011). Exports beyond those two came from stocks
-- or unreported trade, and are the tonnes of unknown origin.
create or replace macro krafty_internal.inflows(item_codes, in_year) as table
with inflows as (
    select
        item_code, crop_code, importer_code as country_code, exporter_code,
        tonnes, carried, unobserved
    from krafty_internal.crop_routes(item_codes)
    where year = try_cast(in_year as integer)
    union all by name
    select
        item_code,
        crop_code,
        country_code,
        production,
        exports,
        unnest([country_code, null]) as origin_code,
        unnest([production, greatest(exports - imports - coalesce(production, 0), 0)]) as tonnes
    from krafty_internal.crop_balances(item_codes)
    where year = try_cast(in_year as integer)
)

select
    * exclude (production, exports),
    tonnes / nullif(sum(tonnes) over pool, 0) as pool_share,
    greatest(round(sum(tonnes) over pool - max(exports) over pool, 6), 0) as used,
    count(production) over pool > 0 as is_production_known,
    count(production) over (partition by item_code, crop_code) > 0 as is_traceable
from inflows
window pool as (partition by item_code, crop_code, country_code);
