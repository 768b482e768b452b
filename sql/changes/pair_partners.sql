-- One row per pair of years, territory, side and partner, with the side's totals beside it.
-- `paired_routes` names a relation like pair_routes' result. A route has three amounts a year:
--   published    as the clusters saw it;
--   comparable   like for like, and 0 where the route can't be compared;
--   held         comparable, but such a route is held at one figure in both years.
-- `artefact` is the part of its published change that isn't there like for like.
create or replace macro krafty_internal.pair_partners(paired_routes) as table
with territory_routes as (
    select
        from_year,
        to_year,
        exporter_territory_code as exporter_code,
        importer_territory_code as importer_code,
        compared_by,
        krafty_internal.exact_sum(from_amount) as from_published,
        krafty_internal.exact_sum(to_amount) as to_published,
        krafty_internal.exact_sum(coalesce(from_comparable, 0)) as from_comparable,
        krafty_internal.exact_sum(coalesce(to_comparable, 0)) as to_comparable
    from query_table(paired_routes)
    where exporter_territory_code <> importer_territory_code
    group by all
),

sides as materialized (
    select
        from_year,
        to_year,
        side,
        case side when 'export' then exporter_code else importer_code end as country_code,
        case side when 'export' then importer_code else exporter_code end as partner_code,
        from_published,
        to_published,
        from_comparable,
        to_comparable,
        case when compared_by is null then greatest(from_published, to_published) else 0 end
            as unobserved
    from territory_routes
    cross join (values ('export'), ('import')) as both_sides (side)
),

totals as (
    select
        from_year,
        to_year,
        country_code,
        side,
        krafty_internal.exact_sum(from_published) as from_published_total,
        krafty_internal.exact_sum(to_published) as to_published_total,
        krafty_internal.exact_sum(from_comparable) as from_comparable_total,
        krafty_internal.exact_sum(to_comparable) as to_comparable_total,
        krafty_internal.exact_sum(unobserved) as unobserved_total
    from sides
    group by all
)

select
    *,
    abs((to_published - from_published) - (to_comparable - from_comparable)) as artefact,
    from_published / nullif(from_published_total, 0) as from_published_share,
    to_published / nullif(to_published_total, 0) as to_published_share,
    from_comparable / nullif(from_comparable_total, 0) as from_share,
    to_comparable / nullif(to_comparable_total, 0) as to_share,
    (from_comparable + unobserved) / nullif(from_comparable_total + unobserved_total, 0)
        as from_held_share,
    (to_comparable + unobserved) / nullif(to_comparable_total + unobserved_total, 0)
        as to_held_share
from sides
join totals using (from_year, to_year, country_code, side);
