-- One row per pair of years, territory, side and partner, with the side's totals beside it.
-- `routes` names a relation like pair_routes' result. Amounts are like for like; the unobserved
-- ones are the published amounts of routes that can't be compared.
create or replace macro krafty_internal.pair_partners(paired_routes) as table
with joined as materialized (
    select
        from_year,
        to_year,
        exporter_territory_code,
        importer_territory_code,
        krafty_internal.exact_sum(from_amount) as from_published,
        krafty_internal.exact_sum(to_amount) as to_published,
        krafty_internal.exact_sum(coalesce(from_comparable, 0)) as from_amount,
        krafty_internal.exact_sum(coalesce(to_comparable, 0)) as to_amount,
        bool_and(compared_by is null) as is_unobserved
    from query_table(paired_routes)
    where exporter_territory_code <> importer_territory_code
    group by all
),

sides as materialized (
    select *, 'export' as side, exporter_territory_code as country_code, importer_territory_code as partner_code from joined
    union all
    select *, 'import', importer_territory_code, exporter_territory_code from joined
),

totals as (
    select from_year, to_year, country_code, side,
        krafty_internal.exact_sum(from_amount) as from_total,
        krafty_internal.exact_sum(to_amount) as to_total
    from sides group by all
)

select *, from_amount / nullif(from_total, 0) as from_share, to_amount / nullif(to_total, 0) as to_share
from sides join totals using (from_year, to_year, country_code, side);
