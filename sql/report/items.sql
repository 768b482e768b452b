-- One row per analysed item, the most changed first, with a digest of all that its reports show.
-- The main year is the last complete one, since a provisional year exaggerates change.
with fitted as (
    select
        item_code,
        list(year order by year) as years,
        list(year order by year) filter (is_provisional) as provisional_years,
        coalesce(max(year) filter (is_provisional is not true), max(year)) as main_year,
        string_agg(digest || '/' || run_id, ' ' order by year) as fits
    from krafty_internal.fit_years
    left join krafty_internal.settled_years using (item_code, year)
    group by all
),

crossed as (
    select item_code, list_sort(list(distinct [from_year, to_year])) as crossed_years
    from krafty_internal.fit_cross_years
    group by all
),

reported as (
    select item_code, list_sort(list(side)) as reporting_sides
    from (select distinct item_code, side from krafty_internal.trader_sides where is_reporting)
    group by all
),

parts as (
    select members.item_code, list(item order by item) as parts
    from krafty_internal.item_members as members
    join krafty_internal.catalogue on catalogue.item_code = member_code
    group by all
),

groups as (
    select item_code, list_sort(list(distinct coalesce(short_name, country))) as merged
    from krafty_internal.merged_countries
    join krafty_internal.areas using (country_code)
    group by all
),

-- A stale item's figures are those of an earlier source.
releases as (
    select checksum, source, release_date
    from runs
    qualify run_id = max(run_id) over (partition by checksum)
),

main_changes as (
    select changes.item_code, redirected_share, n_stayed + n_moved as n_countries
    from year_changes as changes
    join fitted on fitted.item_code = changes.item_code and to_year = main_year
)

select
    analyses.item_code,
    analyses.item as name,
    measure,
    unit,
    recipe,
    k,
    seed,
    stale_reason,
    is_retired,
    source,
    release_date,
    checksum,
    coalesce(fitted.years, []) as years,
    coalesce(provisional_years, []) as provisional_years,
    coalesce(crossed_years, []) as crossed_years,
    coalesce(reporting_sides, []) as reporting_sides,
    coalesce(parts, []) as parts,
    coalesce(merged, []) as merged,
    main_year,
    world_amount,
    redirected_share,
    md5(concat(fits, ' ', inputs_digest)) as fits_digest
from analyses
join (
    select item_code, inputs_digest, source_checksum as checksum from krafty_internal.item_settings
) using (item_code)
left join releases using (checksum)
left join fitted using (item_code)
left join crossed using (item_code)
left join reported using (item_code)
left join parts using (item_code)
left join groups using (item_code)
left join main_changes using (item_code)
left join (
    select item_code, year as main_year, world_amount from krafty_internal.settled_years
) using (item_code, main_year)
order by
    redirected_share is null,
    -- Among a few countries, or in an item that has ended, a large change is no news.
    n_countries < 20 or main_year < max(main_year) over (),
    redirected_share desc,
    name,
    analyses.item_code;
