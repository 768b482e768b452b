-- One row per comparison, territory, side and partner: like-for-like amounts and shares, and the
-- trade that can't be compared.
create or replace macro krafty_internal.pair_partners(pairs) as table
with territory_routes as (
    select
        pair,
        exporter_territory_code,
        importer_territory_code,
        krafty_internal.exact_sum(coalesce(from_comparable, 0)) as from_amount,
        krafty_internal.exact_sum(coalesce(to_comparable, 0)) as to_amount,
        krafty_internal.exact_sum(unobserved) as unobserved,
        krafty_internal.exact_sum(artefact) as artefact
    from krafty_internal.pair_routes(pairs)
    where exporter_territory_code <> importer_territory_code
    group by all
),

ends as materialized (
    select
        pair,
        unnest(['export', 'import']) as side,
        unnest([exporter_territory_code, importer_territory_code]) as country_code,
        unnest([importer_territory_code, exporter_territory_code]) as partner_code,
        from_amount,
        to_amount,
        unobserved,
        artefact
    from territory_routes
),

totals as (
    select
        pair,
        country_code,
        side,
        krafty_internal.exact_sum(from_amount) as from_total,
        krafty_internal.exact_sum(to_amount) as to_total
    from ends
    group by all
)

select
    *,
    from_amount / nullif(from_total, 0) as from_share,
    to_amount / nullif(to_total, 0) as to_share
from ends
left join totals using (pair, country_code, side);
