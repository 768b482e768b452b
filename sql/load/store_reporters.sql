-- Who reported in each year. incoming: the reporting exporters that the source lists besides.
create or replace temp table traders as
with sides as (
    select
        exporter_code as country_code,
        year,
        true as is_export,
        count(exporter_tonnes) + count(exporter_value_usd) + count(exporter_head_count)
            + count(exporter_other_quantity) > 0 as has_reported
    from krafty_internal.reported_flows
    group by exporter_code, year
    union all
    select
        importer_code,
        year,
        false,
        count(importer_tonnes) + count(importer_value_usd) + count(importer_head_count)
            + count(importer_other_quantity) > 0
    from krafty_internal.reported_flows
    group by importer_code, year
    union all
    select country_code, year, true, true
    from incoming
)

select
    country_code,
    year,
    bool_or(has_reported and is_export) as reported_exports,
    bool_or(has_reported and not is_export) as reported_imports
from sides
group by country_code, year;

delete from krafty_internal.source_years;

insert into krafty_internal.source_years by name
with counted as (
    select year, count_if(reported_exports or reported_imports) as n_reporters
    from traders
    group by year
)

select
    year,
    n_reporters,
    lists_reports
        and year = max(year) over ()
        and n_reporters < complete_year_share * max(n_reporters) over () as is_provisional
from counted
cross join krafty_internal.limits
cross join krafty_internal.current_source
order by year;

delete from krafty_internal.country_years;

-- A missing row shows silence only where the source would have held it. A release and the sample
-- know every reporter. A download may leave reporters out, so it speaks only for those that it has
-- in some year. A user's table lists trade, not reports, and speaks for nobody.
insert into krafty_internal.country_years by name
with seen as (
    select country_code, bool_or(reported_exports or reported_imports) as is_a_reporter
    from traders
    group by country_code
)

select
    country_code,
    year,
    coalesce(reported_exports, false) as has_export_reports,
    coalesce(reported_imports, false) as has_import_reports,
    case
        when reported_exports or reported_imports then true
        when is_release or kind = 'sample' or (lists_reports and is_a_reporter) then false
    end as reported
from seen
join krafty_internal.areas using (country_code)
cross join krafty_internal.source_years
cross join krafty_internal.current_source
left join traders using (country_code, year)
where traders.year is not null
    or year between coalesce(first_year, year) and coalesce(last_year, year)
order by country_code, year;

drop table traders;
