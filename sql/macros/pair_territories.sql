-- One row per pair of years and country. A state that ended between the two years and its
-- successors share a territory, under the former's code; any other country is its own.
-- A territory reported in a year when all of its states of that year did.
create or replace macro krafty_internal.pair_territories(year_pairs) as table
with recursive pairs as (
    select pair[1]::integer as from_year, pair[2]::integer as to_year
    from unnest(year_pairs) as listed (pair)
),

successions as materialized (
    select from_year, to_year, country_code, unnest(successor_codes) as successor_code
    from krafty_internal.areas
    join pairs on last_year >= from_year and last_year < to_year
),

-- Serbia goes back to Serbia and Montenegro, and that to Yugoslavia.
lineage as (
    select from_year, to_year, successor_code as heir_code, country_code as forebear_code, 1 as depth
    from successions

    union all
    select lineage.from_year, lineage.to_year, heir_code, successions.country_code, depth + 1
    from lineage
    join successions
        on lineage.from_year = successions.from_year
        and lineage.to_year = successions.to_year
        and forebear_code = successor_code
),

heirs as (
    select
        from_year,
        to_year,
        heir_code as country_code,
        arg_max(forebear_code, depth) as forebear_code
    from lineage
    group by all
),

states as (
    select
        from_year,
        to_year,
        country_code,
        coalesce(forebear_code, country_code) as territory_code,
        forebear_code is not null as is_successor,
        coalesce(last_year >= from_year and last_year < to_year, false) as has_ended
    from pairs
    cross join krafty_internal.areas
    left join heirs using (from_year, to_year, country_code)
)

select
    from_year,
    to_year,
    states.country_code,
    territory_code,
    is_successor,
    has_ended,
    bool_or(coalesce(earlier.reported_exports, false)) over territory as from_reported_exports,
    bool_or(coalesce(earlier.reported_imports, false)) over territory as from_reported_imports,
    bool_and(coalesce(later.reported_exports, has_ended)) over territory as to_reported_exports,
    bool_and(coalesce(later.reported_imports, has_ended)) over territory as to_reported_imports
from states
left join krafty_internal.reporters as earlier
    on earlier.country_code = states.country_code and earlier.year = from_year
left join krafty_internal.reporters as later
    on later.country_code = states.country_code and later.year = to_year
window territory as (partition by from_year, to_year, territory_code);
