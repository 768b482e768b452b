-- One row per item, year and country that trades.
create or replace view cluster_assignments as
with carried as (
    select distinct item_code, year, country_code, true as is_carried
    from krafty_internal.trader_sides
    where is_carried
)

select
    item_code,
    item,
    year,
    country_code,
    iso3,
    country,
    region,
    cluster_id,
    cluster_name,
    export_cluster,
    export_cluster_name,
    import_cluster,
    import_cluster_name,
    confidence,
    coalesce(is_provisional, false) as is_provisional,
    fastmap_x,
    fastmap_y,
    coalesce(is_carried, false) as is_carried,
    fits_name,
    short_name
from krafty_internal.fit_countries
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.catalogue using (item_code)
join krafty_internal.areas using (country_code)
left join krafty_internal.settled_years using (item_code, year)
left join carried using (item_code, year, country_code);
