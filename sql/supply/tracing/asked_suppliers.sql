-- One row per country that a name or code, or a list of them, stands for, groups included.
create or replace macro krafty_internal.asked_suppliers(for_countries) as table
with typed as materialized (
    select coalesce(name::varchar, 'null') as typed
    from (select unnest([for_countries], recursive := true) as name)
),

group_names as materialized (
    select lower(unnest([short_name, name] || aliases)) as name, member_codes
    from krafty_internal.bundled_country_groups
    union all
    select lower(unnest([short_name, country_code::varchar])), member_codes
    from (
        select country_code, list(distinct member_code) as member_codes
        from krafty_internal.merged_countries
        group by country_code
    )
    join krafty_internal.areas using (country_code)
),

countries as materialized (
    from typed anti join group_names on name = lower(trim(typed))
)

select country_code, bool_or(is_named) as is_named
from (
    select country_code, true as is_named
    from countries, krafty_internal.named_countries(typed)
    union all
    select unnest(krafty_internal.with_former_states(member_codes)), false
    from typed
    join group_names on name = lower(trim(typed))
)
group by country_code;
