-- One row per supplier in a list of asked_suppliers whose exports of the items are unreported.
-- It is an error if one was asked for by name and nothing is known of its routes.
create or replace macro krafty_internal.silent_suppliers(item_codes, in_year, lost_codes, named_codes)
as table
with exports as (
    select
        exporter_code as country_code,
        sum(carried + unobserved) > sum(tonnes - carried) as is_mostly_unseen,
        bool_or(not is_settled) as is_in_source
    from krafty_internal.crop_routes(item_codes)
    where year = try_cast(in_year as integer)
    group by exporter_code
),

unreported as (
    select country_code, is_silent
    from krafty_internal.source_sides
    where year = try_cast(in_year as integer) and side = 'export'
)

select country_code, short_name
from krafty_internal.areas
left join exports using (country_code)
left join unreported using (country_code)
cross join (
    -- Only an analysed item's routes are held through a silence.
    select min(member_code) filter (not is_settled) as unheld_code
    from krafty_internal.supply_members
    where list_contains(item_codes, item_code)
)
where list_contains(lost_codes, country_code) and case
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
