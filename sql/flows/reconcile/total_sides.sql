-- One row per item, year and country on one $side.
create or replace temp table measured_totals as
select
    item_code,
    year,
    country_code,
    sum(own_quantity) as own_quantity,
    sum(mirror_quantity) as mirror_quantity,
    count_if(own_quantity > 0)::integer as n_by_quantity,
    sum(own_value) as own_value,
    sum(mirror_value) as mirror_value,
    count_if(own_value > 0)::integer as n_by_value
from sided_figures
where side = $side
group by item_code, year, country_code;
