-- One row per item and year: who reported it, and how much of its trade both sides saw.
create or replace view coverage as
with sides as (
    from krafty_internal.measured_flows
    union all by name
    select
        item_code, item, unit, year, exporter_code, importer_code,
        exporter_amount, importer_amount, amount,
        settled_years.is_provisional, n_reporters as n_source_reporters
    from krafty_internal.settled_routes
    join krafty_internal.settled_years using (item_code, year)
    join krafty_internal.item_measures using (item_code)
    left join krafty_internal.source_years using (year)
    where item_code in (select item_code from krafty_internal.subject_definitions)
),

totals as (
    select
        item_code,
        item,
        unit,
        year,
        any_value(is_provisional) as is_provisional,
        any_value(n_source_reporters) as n_source_reporters,
        list(distinct exporter_code) filter (exporter_amount is not null) as reporting_exporters,
        list(distinct importer_code) filter (importer_amount is not null) as reporting_importers,
        count(*) filter (amount > 0) as n_flows,
        krafty_internal.exact_sum(amount) as world_amount,
        krafty_internal.exact_sum(
            case when exporter_amount > 0 and importer_amount > 0 then amount else 0 end
        ) as seen_by_both
    from sides
    -- With the name among the groups, a filter on it is applied first.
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
    n_source_reporters,
    n_flows,
    world_amount,
    unit,
    seen_by_both / nullif(world_amount, 0) as both_sides_share,
    is_provisional
from totals;
