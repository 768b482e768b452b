-- One row per pair of years and country. A state that ended between the two years and its
-- successors share a territory, under the former's code; any other country is its own.
-- A territory reported in a year when all of its states of that year did, on a side that the
-- item's analysis uses.
create or replace macro krafty_internal.pair_territories(for_item, year_pairs) as table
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
    select
        from_year,
        to_year,
        successor_code as heir_code,
        country_code as forebear_code,
        1 as depth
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
    -- A user's table may give a successor's name to earlier years too.
    anti join krafty_internal.fit_countries
        on item_code = for_item and year = from_year and fit_countries.country_code = heir_code
    group by all
),

silences as (
    select year, country_code, list(side) as silent_sides
    from krafty_internal.item_silences
    where item_code = for_item
    group by all
),

reports as (
    select
        year,
        country_code,
        reported_exports
            and reported_by <> 'importer'
            and list_contains(silent_sides, 'export') is not true as has_exports,
        reported_imports
            and reported_by <> 'exporter'
            and list_contains(silent_sides, 'import') is not true as has_imports
    from krafty_internal.reporters
    left join silences using (year, country_code)
    join krafty_internal.item_measures on item_code = for_item
),

heard as (
    select
        from_year,
        to_year,
        country_code,
        bool_or(year = from_year and has_exports) as from_exports,
        bool_or(year = from_year and has_imports) as from_imports,
        bool_or(year = to_year and has_exports) as to_exports,
        bool_or(year = to_year and has_imports) as to_imports
    from reports
    join pairs on year in (from_year, to_year)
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
    country_code,
    territory_code,
    is_successor,
    has_ended,
    bool_or(coalesce(from_exports, false)) over territory as from_reported_exports,
    bool_or(coalesce(from_imports, false)) over territory as from_reported_imports,
    bool_and(coalesce(to_exports, has_ended)) over territory as to_reported_exports,
    bool_and(coalesce(to_imports, has_ended)) over territory as to_reported_imports
from states
left join heard using (from_year, to_year, country_code)
window territory as (partition by from_year, to_year, territory_code);
