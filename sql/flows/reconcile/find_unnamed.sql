-- A reporter that names a partner for many items at once and never before, or never again, has
-- changed its list of partners: France counts its overseas departments as its own from 1997.
-- Trade itself grows and fades item by item.
insert into krafty_internal.partner_spans
with named as (
    select
        exporter_code,
        importer_code,
        min((year, n_items_sold)) filter (n_items_sold > 0) as first_sold,
        max((year, n_items_sold)) filter (n_items_sold > 0) as last_sold,
        min((year, n_items_bought)) filter (n_items_bought > 0) as first_bought,
        max((year, n_items_bought)) filter (n_items_bought > 0) as last_bought
    from pair_totals
    group by all
)

select
    exporter_code,
    importer_code,
    case when first_sold[2] >= many_items then first_sold[1] end as exporter_first_year,
    case when last_sold[2] >= many_items then last_sold[1] end as exporter_last_year,
    case when first_bought[2] >= many_items then first_bought[1] end as importer_first_year,
    case when last_bought[2] >= many_items then last_bought[1] end as importer_last_year
from named
cross join krafty_internal.limits
cross join krafty_internal.current_source
where lists_reports
    and greatest(first_sold[2], last_sold[2], first_bought[2], last_bought[2]) >= many_items
order by exporter_code, importer_code;
