-- One row per item, year and clustered country.
select
    item_code,
    country_code as country,
    year,
    cluster_id as cluster,
    floor(1000 * confidence) / 1000 as confidence,
    round(fastmap_x, 3) as x,
    round(fastmap_y, 3) as y
from krafty_internal.fit_countries
where item_code in (select unnest($items))
order by item_code, country_code, year;
