-- One row per item and year: who reported it, and how much of its trade both sides saw.
create or replace view coverage as
with sides as (
    select *, krafty_internal.reconcile(by_exporter, by_importer) as amount
    from krafty_internal.measured_flows
),

totals as (
    select
        item_code,
        item,
        unit,
        year,
        list(distinct exporter_code) filter (by_exporter is not null) as reporting_exporters,
        list(distinct importer_code) filter (by_importer is not null) as reporting_importers,
        count(*) filter (amount > 0) as n_flows,
        krafty_internal.exact_sum(amount) as world_amount,
        krafty_internal.exact_sum(
            case when by_exporter > 0 and by_importer > 0 then amount else 0 end
        ) as seen_by_both
    from sides
    group by item_code, item, unit, year
)

select
    item_code,
    item,
    year,
    len(list_distinct(coalesce(reporting_exporters, []) || coalesce(reporting_importers, [])))
        as n_reporters,
    coalesce(len(reporting_exporters), 0) as n_reporting_exporters,
    coalesce(len(reporting_importers), 0) as n_reporting_importers,
    source_years.n_reporters as n_source_reporters,
    n_flows,
    world_amount,
    unit,
    seen_by_both / nullif(world_amount, 0) as both_sides_share,
    is_provisional
from totals
join krafty_internal.source_years using (year);
