-- One row per item, year and thing to know before quoting that year.
with silent as (
    select
        item_code,
        year,
        short_name,
        max(amount + sides.unobserved_amount) as size,
        bool_or(amount > 0) as is_seen_by_partners
    from krafty_internal.trader_sides as sides
    join krafty_internal.settled_years as years using (item_code, year)
    join krafty_internal.areas using (country_code)
    cross join krafty_internal.limits
    where item_code in (select unnest($items)) and is_silent
        and amount + sides.unobserved_amount >= large_share * (world_amount + years.unobserved_amount)
    group by all
),

revised as (
    select item_code, year, short_name
    from assignment_revisions
    where item_code in (select unnest($items))
        and is_from_new_data
        and run_id in (select run_id from runs join krafty_internal.current_source using (checksum))
    qualify run_id = max(run_id) over (partition by item_code, year)
)

select
    item_code,
    year,
    'Not reported for ' || year as title,
    krafty_internal.sentence(
        krafty_internal.listed(
            list(krafty_internal.with_article(short_name) order by size desc, short_name)
        ) || ' gave no usable figures' || case
            when bool_and(is_seen_by_partners) then ', and partners'' reports stand in'
            else ', so recorded totals are short'
        end
    ) as text,
    true as is_silence
from silent
group by item_code, year
union all
select item_code, year, year || ' is provisional', 'Many countries have yet to report.', false
from krafty_internal.settled_years
where item_code in (select unnest($items)) and is_provisional
union all
select
    item_code,
    year,
    'Revised',
    format(
        'The latest release changed the {} cluster of {}.',
        year,
        case
            when count(*) > 8 then count(*) || ' countries'
            else krafty_internal.listed(
                list(krafty_internal.with_article(short_name) order by short_name)
            )
        end
    ),
    false
from revised
group by item_code, year
order by all;
