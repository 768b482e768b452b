-- Has the chicken trade become more concentrated, or more regional?
select
    year,
    round(1 / export_concentration, 1) as equal_exporters,
    round(100 * top_three_export_share) as percent_of_top_three,
    round(100 * in_region_share) as percent_within_regions
from trade_structure
where item_code = 1058 and year % 5 = 0
order by year;
