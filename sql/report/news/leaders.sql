-- One row per large trader of a side that is in sight in two spans of years: its mean share in each.
select
    short_name,
    avg(amount / world_amount) filter (year between $first_a and $last_a) as from_share,
    avg(amount / world_amount) filter (year between $first_b and $last_b) as to_share
from krafty_internal.trader_sides as sides
join krafty_internal.settled_years using (item_code, year)
join krafty_internal.areas using (country_code)
cross join krafty_internal.limits
where item_code = $item and side = $side and world_amount > 0
    and (year between $first_a and $last_a or year between $first_b and $last_b)
group by country_code, short_name, large_share, most_unobserved_for_trend
having greatest(from_share, to_share) >= large_share
    and from_share + to_share is not null
    and bool_and(sides.unobserved_amount <= most_unobserved_for_trend * amount)
order by to_share - from_share desc, short_name;
