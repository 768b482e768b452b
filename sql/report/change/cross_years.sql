-- One row per side and KRAFTY cluster of an item's two years taken jointly.
select side, list(country_code order by country_code) as codes, count(distinct mase_cluster) as n_mase_groups
from krafty_internal.fit_cross_years
where item_code = $item and from_year = $from_year and to_year = $to_year
group by side, krafty_cluster
order by side, len(codes) desc, krafty_cluster;
