-- One row per analysed item, the most changed first, with a digest of all that its reports show.
-- Change is measured up to the last complete year, since a provisional one exaggerates it.
with fitted as (
    select
        item_code,
        list(year order by year) as years,
        coalesce(list(year order by year) filter (is_provisional), []) as provisional_years,
        coalesce(max(year) filter (is_provisional is not true), max(year)) as main_year,
        string_agg(digest || '/' || run_id, ' ' order by year) as fits
    from krafty_internal.fit_years
    left join krafty_internal.source_years using (year)
    group by all
),

sizes as (
    select item_code, count(*) as n_countries, count(distinct cluster_id) as n_clusters
    from krafty_internal.fit_countries
    join fitted using (item_code)
    where year = main_year
    group by all
),

main_changes as materialized (
    select changes.*
    from krafty_internal.successive_country_changes as changes
    join fitted on fitted.item_code = changes.item_code and to_year = main_year
),

crossed as (
    select item_code, list(distinct [from_year, to_year]) as crossed_years
    from krafty_internal.fit_cross_years
    group by all
)

select
    item_code,
    analyses.item as name,
    measure,
    unit,
    reported_by,
    recipe,
    k,
    seed,
    stale_reason,
    coalesce(fitted.years, []) as years,
    coalesce(provisional_years, []) as provisional_years,
    coalesce(crossed_years, []) as crossed_years,
    main_year,
    coalesce(n_countries, 0) as n_countries,
    coalesce(n_countries, 0) < $thin_below as is_thin,
    n_clusters,
    from_year as previous_year,
    n_confirmed,
    redirected_share,
    md5(concat(fits, ' ', inputs_digest)) as fits_digest
from analyses
join (select item_code, inputs_digest from krafty_internal.item_settings) using (item_code)
left join fitted using (item_code)
left join sizes using (item_code)
left join crossed using (item_code)
left join krafty_internal.summarise_changes('main_changes') using (item_code)
order by
    redirected_share is null,
    is_thin or main_year < max(main_year) over (),
    redirected_share desc,
    name,
    item_code;
