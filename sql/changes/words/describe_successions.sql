-- One row per comparison and state that ended or succeeded one between its periods, in words.
create or replace macro krafty_internal.describe_successions(pairs) as table
select
    pair,
    state.country_code,
    case
        when state.country_code = ended.country_code then format(
            'It ended in {}, and was succeeded by {}.',
            ended.last_year, string_agg(heir.short_name, ', ' order by heir.short_name)
        )
        else format(
            'It succeeded {}, which ended in {}.',
            krafty_internal.with_article(ended.short_name), ended.last_year
        )
    end as succession
from krafty_internal.pair_successions(pairs) as state
join krafty_internal.areas as ended on ended.country_code = territory_code
join krafty_internal.areas as heir on list_contains(ended.successor_codes, heir.country_code)
group by pair, state.country_code, ended.country_code, ended.short_name, ended.last_year;
