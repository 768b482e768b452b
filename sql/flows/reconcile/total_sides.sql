-- One row per item, year and country on one $side, in one $measure.
create or replace temp table side_totals as
select
    item_code,
    year,
    country_code,
    coalesce(sum(own), 0) as own,
    coalesce(sum(mirror), 0) as mirror,
    count(*) filter (own > 0) as n_partners
from reports
where measure = $measure and side = $side and (own > 0 or mirror > 0)
group by all;
