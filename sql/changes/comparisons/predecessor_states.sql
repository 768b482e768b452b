-- One row per state that ended and country that it became, directly or not: Serbia goes back to
-- Serbia and Montenegro, and that to Yugoslavia. Such a state is also its own predecessor.
create or replace view krafty_internal.predecessor_states as
with recursive lineage as (
    select country_code, country_code as predecessor_code, last_year as ended_in
    from krafty_internal.areas
    where len(successor_codes) > 0

    union
    select unnest(successor_codes), predecessor_code, ended_in
    from lineage
    join krafty_internal.areas using (country_code)
)

select country_code, predecessor_code, ended_in from lineage;
