-- One row per item, for those in whose latest year the country has the largest share of trade.
with latest as (
    select item_code, max(year) as year
    from krafty_internal.fit_years
    group by item_code
),

shares as (
    select
        item_code,
        year,
        coalesce(sum(amount) filter (exporter_code = $country), 0) / sum(amount) as of_exports,
        coalesce(sum(amount) filter (importer_code = $country), 0) / sum(amount) as of_imports
    from krafty_internal.routes
    join latest using (item_code, year)
    group by item_code, year
)

select
    item_code,
    item,
    year || case when is_provisional then ' (provisional)' else '' end as year,
    round(of_exports, 3) as world_export_share,
    round(of_imports, 3) as world_import_share,
    cluster_name
from cluster_assignments
join shares using (item_code, year)
where country_code = $country
order by of_exports + of_imports desc, item_code
limit 20;
