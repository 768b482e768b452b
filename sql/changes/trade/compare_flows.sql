-- One row per route with trade in either year or period: as published, and like for like.
create or replace macro compare_flows(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_comparison(for_item, year_a, year_b)
),

compared as (
    select
        *,
        has_exporter_changed or has_importer_changed as has_state_changed,
        from_amount::decimal(38, 9) as from_exact,
        to_amount::decimal(38, 9) as to_exact,
        from_comparable::decimal(38, 9) as from_like,
        to_comparable::decimal(38, 9) as to_like
    from krafty_internal.route_changes('asked')
    join asked using (comparison)
    where from_amount > 0 or to_amount > 0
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
    from_amount / nullif(sum(from_exact) over (), 0) as from_world_share,
    to_amount / nullif(sum(to_exact) over (), 0) as to_world_share,
    from_amount / nullif(sum(from_exact) over seller, 0) as from_share_of_exports,
    to_amount / nullif(sum(to_exact) over seller, 0) as to_share_of_exports,
    from_amount / nullif(sum(from_exact) over buyer, 0) as from_share_of_imports,
    to_amount / nullif(sum(to_exact) over buyer, 0) as to_share_of_imports,
    compared_by,
    from_comparable as from_comparable_amount,
    to_comparable as to_comparable_amount,
    case when not has_state_changed then to_comparable - from_comparable end as comparable_change,
    from_comparable / nullif(sum(from_like) over (), 0) as from_comparable_world_share,
    to_comparable / nullif(sum(to_like) over (), 0) as to_comparable_world_share,
    from_comparable / nullif(sum(from_like) over seller, 0) as from_comparable_share_of_exports,
    to_comparable / nullif(sum(to_like) over seller, 0) as to_comparable_share_of_exports,
    from_comparable / nullif(sum(from_like) over buyer, 0) as from_comparable_share_of_imports,
    to_comparable / nullif(sum(to_like) over buyer, 0) as to_comparable_share_of_imports,
    has_state_changed,
    from_is_disputed,
    to_is_disputed,
    origin.short_name as exporter_short_name,
    destination.short_name as importer_short_name
from compared
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as origin on origin.country_code = exporter_code
join krafty_internal.areas as destination on destination.country_code = importer_code
window seller as (partition by exporter_code), buyer as (partition by importer_code)
order by comparable_change desc nulls last, exporter_code, importer_code;
