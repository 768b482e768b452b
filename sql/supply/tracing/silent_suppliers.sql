-- One row per lost supplier whose exports of the items are unreported. It is an error if nothing is
-- known of the routes of one that was named by itself, and not through a group, or if all are
-- states of another time.
create or replace macro krafty_internal.silent_suppliers(
    item_codes, in_year, lost_codes, named_codes
) as table
with exports as (
    select
        exporter_code as country_code,
        sum(carried + unobserved) > sum(tonnes - carried) as is_mostly_unseen,
        bool_or(not is_settled) as is_in_source
    from krafty_internal.crop_routes(item_codes)
    where year = try_cast(in_year as integer)
    group by exporter_code
),

members as (
    from krafty_internal.supply_members where list_contains(item_codes, item_code)
),

-- An analysed item's own record comes first, since it may be of an earlier release than the source.
unreported as (
    select country_code, coalesce(on_items, on_all) as is_silent
    from (
        select country_code, is_silent as on_all
        from krafty_internal.source_sides
        where year = try_cast(in_year as integer) and side = 'export'
    )
    full join (
        select country_code, bool_and(is_silent) as on_items
        from krafty_internal.trader_sides
        where year = try_cast(in_year as integer) and side = 'export'
            and item_code in (select member_code from members)
        group by country_code
    ) using (country_code)
)

select country_code, short_name
from krafty_internal.areas
left join exports using (country_code)
left join unreported using (country_code)
cross join (
    -- Only an analysed item's routes are held through a silence.
    select min(member_code) filter (not is_settled) as unheld_code
    from members
)
cross join (
    select bool_and(
        is_in_source is null
        and (try_cast(in_year as integer) between first_year and last_year) is false
    ) as are_of_another_time
    from krafty_internal.areas
    left join exports using (country_code)
    where list_contains(lost_codes, country_code)
)
where list_contains(lost_codes, country_code) and case
    when are_of_another_time
        then error(format('{} did not exist in {}.', short_name, in_year::varchar))
    when is_silent and list_contains(named_codes, country_code)
        and (is_in_source is null or (unheld_code is not null and not is_in_source))
        then error(concat(
            format('No report shows what {} exported in {}, ', short_name, in_year::varchar),
            'so the loss is unknown. Ask for an earlier year',
            ', or let its last routes stand in by analysing each item, as in '
                || '`krafty refresh --item ' || unheld_code || '`',
            '.'
        ))
    else is_silent or is_mostly_unseen
end;
