-- One row per other member of a country's cluster in one item and year, the largest first.
select short_name
from krafty_internal.fit_countries as own
join krafty_internal.fit_countries as peers using (item_code, year, cluster_id)
join krafty_internal.trader_sides as sides
    on sides.item_code = $item and sides.year = $year and sides.country_code = peers.country_code
join krafty_internal.areas on areas.country_code = peers.country_code
where own.item_code = $item and own.year = $year and own.country_code = $country
    and peers.country_code <> $country
group by short_name
order by sum(amount + held_amount) desc, short_name;
