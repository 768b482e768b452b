-- One row per state that ended and country that it became, directly or not: Serbia goes back to
-- Serbia and Montenegro, and that to Yugoslavia. Such a state is also its own forebear.
create or replace view krafty_internal.forebears as
with recursive lineage as (
    select country_code, country_code as forebear_code, last_year as ended_in
    from krafty_internal.areas
    where len(successor_codes) > 0

    union
    select unnest(successor_codes), forebear_code, ended_in
    from lineage
    join krafty_internal.areas using (country_code)
)

select country_code, forebear_code, ended_in from lineage;
