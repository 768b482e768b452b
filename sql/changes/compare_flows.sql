-- One row per route with trade in either year: as published, and like for like.
create or replace macro compare_flows(for_item, year_a, year_b) as table
with territories as materialized (
    from krafty_internal.pair_territories(for_item, krafty_internal.one_pair(year_a, year_b))
),

compared as (
    select
        *,
        from_amount::decimal(38, 9) as from_exact,
        to_amount::decimal(38, 9) as to_exact,
        from_comparable::decimal(38, 9) as from_like,
        to_comparable::decimal(38, 9) as to_like
    from krafty_internal.pair_routes(
        for_item, krafty_internal.one_pair(year_a, year_b), 'territories'
    )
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
    krafty_internal.is_disputed(from_by_exporter, from_by_importer) as from_is_disputed,
    krafty_internal.is_disputed(to_by_exporter, to_by_importer) as to_is_disputed
from compared
join krafty_internal.item_measures on item_code = for_item
join krafty_internal.areas as origin on origin.country_code = exporter_code
join krafty_internal.areas as destination on destination.country_code = importer_code
window seller as (partition by exporter_code), buyer as (partition by importer_code)
union all by name
from krafty_internal.refuse_unanalysed(for_item, year_a, year_b)
order by comparable_change desc nulls last, exporter_code, importer_code
offset 0;
