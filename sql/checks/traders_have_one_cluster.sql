-- A country with trade, seen or held, in a clustered year and without exactly one cluster, or one
-- that has a cluster and no trade.
with clustered as (
    -- Clusters that an older release made may be of other routes, until the next refresh.
    select item_code, year
    from krafty_internal.fit_years
    where method_version > 0
),

traders as (
    select item_code, year, coalesce(exporter_code, importer_code) as country_code
    from krafty_internal.settled_routes
    semi join clustered using (item_code, year)
    where amount + held_amount > 0
    group by item_code, year, grouping sets (exporter_code, importer_code)
),

assigned as (
    select item_code, year, country_code, count(*) as n_clusters
    from krafty_internal.fit_countries
    semi join clustered using (item_code, year)
    group by all
)

select item_code, year, country_code, n_clusters
from traders
full join assigned using (item_code, year, country_code)
where n_clusters is distinct from 1 or traders.country_code is null;
