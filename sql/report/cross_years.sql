-- One row per side and KRAFTY cluster of an item's two years taken jointly.
select
    side,
    krafty_cluster,
    list(country_code order by country_code) as country_codes,
    list_sort(list(distinct mase_cluster)) as mase_clusters
from cross_year_clusters
where item_code = $item and from_year = $from_year and to_year = $to_year
group by side, krafty_cluster
order by side, krafty_cluster;
