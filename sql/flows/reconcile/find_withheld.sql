-- A country that goes on reporting, but not this item. With many partners one year and none the
-- next, it has more likely withheld or recoded the item than stopped: even bans leave some rows.
-- A large trader whose total falls to a few samples is the same case, with suspect figures.
insert into krafty_internal.withheld_sides
with years as (
    select year, lag(year) over by_year as last_year, lead(year) over by_year as next_year
    from krafty_internal.source_years
    window by_year as (order by year)
),

worlds as (
    select item_code, year, sum(own) as world_amount
    from side_totals($measure)
    where own > 0
    group by all
),

-- A year that has nothing at all of an item is a gap for everyone, also in a user's own table.
thresholds as (
    select
        worlds.*,
        last_year,
        next_year,
        case when lists_reports then min_partners end as many_partners,
        case when next_world.year is null then 1 else many_partners end as fewest_partners
    from worlds
    join years using (year)
    cross join krafty_internal.limits
    cross join krafty_internal.current_source
    left join worlds as next_world
        on next_world.item_code = worlds.item_code and next_world.year = next_year
    where next_year is not null
),

fallen as (
    select
        now.*,
        last_year,
        now.own >= large_share * world_amount as is_large,
        coalesce(now.n_partners >= many_partners, false) as has_many_partners
    from side_totals($measure) as now
    join thresholds
        on thresholds.item_code = now.item_code
        and thresholds.year = now.year
        and now.n_partners >= fewest_partners
    cross join krafty_internal.limits
    left join side_totals($measure) as next
        on next.item_code = now.item_code
        and next.country_code = now.country_code
        and next.year = next_year
    where coalesce(next.own, 0) < now.own / unbelievable_fall
),

histories as materialized (
    from side_totals($measure) semi join fallen using (item_code, country_code)
),

-- The lesser of two years is the level, so that the end of one good or wrong year is no fall.
levels as (
    select fallen.*, least(fallen.own, coalesce(before.own, 0)) as level
    from fallen
    left join histories as before
        on before.item_code = fallen.item_code
        and before.country_code = fallen.country_code
        and before.year = last_year
    anti join (from doubts where measure = $measure and side = $side) as inflated
        on inflated.item_code = fallen.item_code
        and inflated.country_code = fallen.country_code
        and inflated.year = fallen.year
),

after as (
    select
        levels.item_code,
        years.year,
        levels.country_code,
        levels.year as seen_year,
        coalesce(later.own, 0) > 0 as is_suspect,
        case
            when worlds.year is not null and not has_many_partners then false
            when is_suspect then is_large and later.own < level / unbelievable_fall
            else years.year - levels.year <= recent_years
        end as is_missing,
        -- Partners that used to see the trade, and report its end too, show that the fall is real.
        worlds.year is not null
            and agreement_factor * levels.mirror >= levels.own
            and unbelievable_rise * coalesce(later.mirror, 0) < levels.mirror as is_borne_out
    from levels
    cross join krafty_internal.limits
    join years on years.year > levels.year
    left join worlds on worlds.item_code = levels.item_code and worlds.year = years.year
    left join histories as later
        on later.item_code = levels.item_code
        and later.country_code = levels.country_code
        and later.year = years.year
    qualify bool_and(is_missing and not is_borne_out)
        over (partition by levels.item_code, levels.country_code, levels.year order by years.year)
)

select item_code, year, country_code, side, $measure, min(seen_year), bool_or(is_suspect)
from (
    from after
    join krafty_internal.source_sides using (year, country_code)
    where side = $side
    -- So long as it reports nothing at all, source_sides says so.
    qualify not bool_and(is_silent)
        over (partition by item_code, country_code, seen_year order by year)
)
group by item_code, year, country_code, side
order by all;
