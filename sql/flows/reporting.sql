-- One row per country and year: whether it reported.
create or replace view reporting as
select
    country_code,
    iso3,
    country,
    year,
    reported,
    case when reported is not null then has_export_reports end as reported_exports,
    case when reported is not null then has_import_reports end as reported_imports,
    is_provisional,
    short_name
from krafty_internal.country_years
join krafty_internal.areas using (country_code)
join krafty_internal.source_years using (year);
