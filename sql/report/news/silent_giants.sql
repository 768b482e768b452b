-- One row per large trader and side that was silent at one end, the largest first: its share in the
-- nearest year that it reported, and at its peak between the two ends.
with shares as materialized (
    select
        sides.*,
        amount / world_amount as share,
        lag(share) over (partition by country_code, side order by year) as share_before,
        year between $first_a and $last_a as is_earlier,
        year between $first_b and $last_b as is_later
    from krafty_internal.trader_sides as sides
    join krafty_internal.settled_years using (item_code, year)
    where item_code = $item and world_amount > 0
),

silent as (
    select
        country_code,
        side,
        bool_or(is_silent and is_earlier) as is_silent_earlier,
        bool_or(is_silent and is_later) as is_silent_later,
        min(year) filter (is_silent and is_later) as later_silence,
        max(year) filter (is_silent and is_earlier) as earlier_silence,
        avg(share) filter (case when is_earlier or is_later then not is_silent end) as known_share
    from shares
    group by all
    having is_silent_earlier or is_silent_later
),

nearest as (
    select
        country_code,
        side,
        coalesce(max(year) filter (year < coalesce(later_silence, earlier_silence)), min(year))
            as reported_year
    from silent
    join shares using (country_code, side)
    where is_reporting and amount > 0
    group by all
),

peaks as (
    select country_code, side, max(share) as peak_share, arg_max(year, (share, year)) as peak_year
    from shares
    where is_reporting and year between $first_a and $last_b
    group by all
)

select
    short_name,
    silent.side,
    is_silent_earlier,
    is_silent_later,
    reported_year,
    reported.share as reported_share,
    reported.share_before,
    peak_share,
    peak_year
from silent
join nearest using (country_code, side)
left join peaks using (country_code, side)
join krafty_internal.areas using (country_code)
join shares as reported
    on reported.country_code = silent.country_code
    and reported.side = silent.side
    and reported.year = reported_year
cross join krafty_internal.limits
where known_share >= limits.large_share or (
    reported.share >= limits.large_share
    and abs(reported_year - coalesce(later_silence, earlier_silence)) <= limits.trend_years
)
order by greatest(reported.share, known_share) desc, short_name, silent.side;
