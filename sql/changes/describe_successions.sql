-- One row per pair of years and state that ended or succeeded one between them, in words.
-- `territories` names a relation like pair_territories' result.
create or replace macro krafty_internal.describe_successions(territories) as table
select
    from_year,
    to_year,
    state.country_code,
    case
        when has_ended then format(
            'It ended in {}, and was succeeded by {}.',
            former.last_year, string_agg(heir.short_name, ', ' order by heir.short_name)
        )
        else format('It succeeded {}, which ended in {}.', former.short_name, former.last_year)
    end as succession
from query_table(territories) as state
join krafty_internal.areas as former
    on former.country_code = case when has_ended then state.country_code else territory_code end
join krafty_internal.areas as heir on list_contains(former.successor_codes, heir.country_code)
where has_ended or is_successor
group by from_year, to_year, state.country_code, has_ended, former.short_name, former.last_year;
