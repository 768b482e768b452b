-- A country that trades in an analysed year without exactly one cluster, or that has a cluster
-- and no trade. A stale item's clusters belong to other flows.
with current_years as (
    select item_code, year
    from krafty_internal.fit_years
    semi join (select item_code from analyses where not is_stale) using (item_code)
),

traders as (
    select item_code, year, coalesce(exporter_code, importer_code) as country_code
    from krafty_internal.routes
    semi join current_years using (item_code, year)
    group by item_code, year, grouping sets (exporter_code, importer_code)
),

assigned as (
    select item_code, year, country_code, count(*) as n_clusters
    from krafty_internal.fit_countries
    semi join current_years using (item_code, year)
    group by all
)

select item_code, year, country_code, n_clusters
from traders
full join assigned using (item_code, year, country_code)
where n_clusters is distinct from 1 or traders.country_code is null;
