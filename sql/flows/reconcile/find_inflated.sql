-- Amounts that can't have been traded: a country that had little of this trade reports more than
-- twice what the whole world usually does, and its partners don't bear it out.
insert into doubts
with worlds as (
    select item_code, year, sum(own) as amount, count(*) as n_reporters
    from side_totals($measure)
    where own > 0
    group by all
),

usual as (
    select now.item_code, now.year, median(past.amount) as world_amount
    from worlds as now
    cross join krafty_internal.limits
    join worlds as past
        on past.item_code = now.item_code and now.year - past.year between 1 and recent_years
    -- A handful of reporters is no measure of the world, nor is a year or two.
    where past.n_reporters >= min_partners
    group by all
    having 2 * count(*) > min(recent_years)
),

outsized as (
    select item_code, year, country_code, own, world_amount
    from side_totals($measure)
    join usual using (item_code, year)
    cross join krafty_internal.limits
    where own > agreement_factor * greatest(world_amount, mirror)
),

-- Last year is left out, or an error that is repeated would vouch for itself.
unprecedented as (
    select outsized.item_code, outsized.year, outsized.country_code, world_amount
    from outsized
    cross join krafty_internal.limits
    join krafty_internal.source_sides as earlier
        on earlier.country_code = outsized.country_code
        and outsized.year - earlier.year between 2 and recent_years + 1
    left join (from side_totals($measure) semi join outsized using (item_code, country_code)) as past
        on past.item_code = outsized.item_code
        and past.country_code = outsized.country_code
        and past.year = earlier.year
    where earlier.side = $side
    group by all
    having not bool_and(earlier.is_silent)
        and min(outsized.own) > max(unbelievable_rise * greatest(past.own, past.mirror, 0))
)

select
    measure, item_code, year, side, country_code, partner_code, false,
    'The ' || side || 'er reports over twice the usual trade of the whole world, from almost none.'
from reports
join unprecedented using (item_code, year, country_code)
cross join krafty_internal.limits
where measure = $measure and side = $side and own > large_share * world_amount;
