-- One row per comparison, territory and side: in how many years of each period it reported, its
-- silence in words, and how much of its yearly trade is missing from the routes.
create or replace macro krafty_internal.pair_reports(pairs) as table
with summed as (
    select
        pair,
        coalesce(territory_code, country_code) as reporter_code,
        side,
        count(territory_code) > 0 as has_state_changed,
        -- Rounding down makes a territory's year count only if all of its states reported.
        floor(avg(case when not is_later then is_reporting::integer * n_years end))::integer
            as from_n_reported,
        floor(avg(case when is_later then is_reporting::integer * n_years end))::integer
            as to_n_reported,
        max(case when not is_later then year end) as earlier_year,
        bool_or(not is_later and amount > 0) as has_traded,
        min(country_code) filter (is_silent) as silent_code,
        list(year) filter (is_silent) as silent_years,
        bool_or(is_suspect) as has_suspect_year,
        greatest(
            min(case when not is_later then unobserved_amount end),
            min(case when is_later then unobserved_amount end)
        ) as missing_amount
    from krafty_internal.pair_years(pairs)
    join krafty_internal.trader_sides using (item_code, year)
    left join krafty_internal.pair_successions(pairs) using (pair, country_code)
    group by all
)

select
    pair,
    reporter_code as country_code,
    side,
    has_state_changed,
    from_n_reported,
    to_n_reported,
    missing_amount,
    -- Before a state began, its partners named others, so their silence on it is no zero.
    coalesce(has_traded or earlier_year >= coalesce(territory.first_year, earlier_year), false)
        as has_begun,
    case when silent_code is not null then krafty_internal.lapse(
        silent.short_name,
        regexp_replace(
            array_to_string(list_sort(list_distinct(silent_years)), ', '), ', (\d+)$', ' or \1'
        ),
        has_suspect_year
    ) end as lapse
from summed
join krafty_internal.areas as territory on territory.country_code = reporter_code
left join krafty_internal.areas as silent on silent.country_code = silent_code;
