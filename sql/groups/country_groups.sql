-- One row per group of countries and member: the bundled groups, and a user's own once merged.
create or replace view country_groups as
with merged as (
    select
        short_name as group_name,
        member_code,
        country_code as group_code,
        list(item_code order by item_code) as merged_in
    from krafty_internal.merged_countries
    join krafty_internal.areas using (country_code)
    group by all
),

members as (
    from merged
    union all by name
    select
        short_name as group_name,
        unnest(krafty_internal.with_former_states(member_codes)) as member_code
    from krafty_internal.bundled_country_groups
    where short_name not in (select group_name from merged)
)

select group_code, group_name, country_code, iso3, country, short_name, merged_in
from members
join krafty_internal.areas on country_code = member_code;
