-- One row per comparison and state that ended or succeeded one in its years, in words.
create or replace macro krafty_internal.describe_successions(comparisons) as table
select
    comparison,
    state.country_code,
    case
        when state.country_code = ended.country_code then format(
            'It ended in {}, and was succeeded by {}.',
            ended.last_year,
            krafty_internal.listed(list(partner order by partner))
        )
        else format(
            'It succeeded {}, which ended in {}.',
            krafty_internal.with_article(ended.short_name), ended.last_year
        )
    end as succession
from krafty_internal.territories(comparisons) as state
join krafty_internal.areas as ended on ended.country_code = territory_code
join krafty_internal.partner_names on list_contains(ended.successor_codes, partner_code)
group by comparison, state.country_code, ended.country_code, ended.short_name, ended.last_year;
