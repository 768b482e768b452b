-- One row per item, compared pair of years, side and country that trades in both years.
create or replace view cross_year_clusters as
select
    item_code,
    item,
    from_year,
    to_year,
    side,
    country_code,
    iso3,
    country,
    region,
    from_view_cluster,
    to_view_cluster,
    krafty_cluster,
    mase_cluster,
    short_name
from krafty_internal.fit_cross_years
join krafty_internal.catalogue using (item_code)
join krafty_internal.areas using (country_code);
