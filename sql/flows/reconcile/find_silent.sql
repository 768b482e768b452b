-- Short of a whole release, a reporter without rows on one side may just have had no such trade.
insert into krafty_internal.source_sides
with sides as (
    select country_code, year, 'export' as side, reported, has_export_reports as has_reports
    from krafty_internal.country_years
    union all
    select country_code, year, 'import', reported, has_import_reports
    from krafty_internal.country_years
)

select
    country_code,
    year,
    side,
    lists_reports and (reported is false or (is_release and not has_reports)) as is_silent,
    max(case when not is_silent then year end) over (partition by country_code, side order by year)
from sides
cross join krafty_internal.current_source
where side in (select side from sides where has_reports)
order by year, country_code, side;
