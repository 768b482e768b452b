-- One row per route with trade in either year: as published, and like for like.
create or replace macro compare_flows(for_item, year_a, year_b) as table
with compared as materialized (
    from krafty_internal.pair_routes(for_item, krafty_internal.one_pair(year_a, year_b))
),

exporters as (
    select
        exporter_code,
        nullif(krafty_internal.exact_sum(from_amount), 0) as from_exports,
        nullif(krafty_internal.exact_sum(to_amount), 0) as to_exports,
        nullif(krafty_internal.exact_sum(from_comparable), 0) as from_comparable_exports,
        nullif(krafty_internal.exact_sum(to_comparable), 0) as to_comparable_exports
    from compared
    group by all
),

importers as (
    select
        importer_code,
        nullif(krafty_internal.exact_sum(from_amount), 0) as from_imports,
        nullif(krafty_internal.exact_sum(to_amount), 0) as to_imports,
        nullif(krafty_internal.exact_sum(from_comparable), 0) as from_comparable_imports,
        nullif(krafty_internal.exact_sum(to_comparable), 0) as to_comparable_imports
    from compared
    group by all
),

world as (
    select
        nullif(krafty_internal.exact_sum(from_amount), 0) as from_world,
        nullif(krafty_internal.exact_sum(to_amount), 0) as to_world,
        nullif(krafty_internal.exact_sum(from_comparable), 0) as from_comparable_world,
        nullif(krafty_internal.exact_sum(to_comparable), 0) as to_comparable_world
    from compared
)

select
    item_code,
    item,
    from_year,
    to_year,
    exporter_code,
    origin.country as exporter,
    importer_code,
    destination.country as importer,
    unit,
    from_amount,
    to_amount,
    from_amount / from_world as from_world_share,
    to_amount / to_world as to_world_share,
    from_amount / from_exports as from_share_of_exports,
    to_amount / to_exports as to_share_of_exports,
    from_amount / from_imports as from_share_of_imports,
    to_amount / to_imports as to_share_of_imports,
    compared_by,
    from_comparable as from_comparable_amount,
    to_comparable as to_comparable_amount,
    case when not has_state_changed then to_comparable - from_comparable end as comparable_change,
    from_comparable / from_comparable_world as from_comparable_world_share,
    to_comparable / to_comparable_world as to_comparable_world_share,
    from_comparable / from_comparable_exports as from_comparable_share_of_exports,
    to_comparable / to_comparable_exports as to_comparable_share_of_exports,
    from_comparable / from_comparable_imports as from_comparable_share_of_imports,
    to_comparable / to_comparable_imports as to_comparable_share_of_imports,
    has_state_changed,
    krafty_internal.is_disputed(from_by_exporter, from_by_importer) as from_is_disputed,
    krafty_internal.is_disputed(to_by_exporter, to_by_importer) as to_is_disputed
from compared
join exporters using (exporter_code)
join importers using (importer_code)
cross join world
join krafty_internal.item_measures on item_code = for_item
join krafty_internal.areas as origin on origin.country_code = exporter_code
join krafty_internal.areas as destination on destination.country_code = importer_code
union all by name
from krafty_internal.refuse_unanalysed(for_item, year_a, year_b)
order by comparable_change desc nulls last, exporter_code, importer_code
offset 0;
