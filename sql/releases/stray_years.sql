-- One row per year that has so few flows that its date must be a slip. In a user's own table a thin
-- year of the past may well be real.
with years as (
    select year, count(*) as n_flows
    from krafty_internal.reported_flows
    group by year
)

select year, n_flows
from years
qualify n_flows / max(n_flows) over () < case
    when year > $this_year then $future_share
    when $is_release then $release_share
end
order by year;
