-- One row per pair of years and country that has a cluster in either.
-- `year_pairs` is a list of [from_year, to_year], here and in every macro that takes it.
create or replace macro krafty_internal.pair_memberships(for_item, year_pairs) as table
with pairs as (
    select pair[1]::integer as from_year, pair[2]::integer as to_year
    from unnest(year_pairs) as listed (pair)
)

select
    item_code,
    from_year,
    to_year,
    country_code,
    max(cluster_id) filter (year = from_year) as from_cluster_id,
    max(cluster_id) filter (year = to_year) as to_cluster_id,
    max(export_cluster) filter (year = from_year and is_in_export_bloc) as from_export_bloc,
    max(export_cluster) filter (year = to_year and is_in_export_bloc) as to_export_bloc,
    max(import_cluster) filter (year = from_year and is_in_import_bloc) as from_import_bloc,
    max(import_cluster) filter (year = to_year and is_in_import_bloc) as to_import_bloc
from krafty_internal.fit_countries
join pairs on year in (from_year, to_year)
where item_code = for_item
group by all;
