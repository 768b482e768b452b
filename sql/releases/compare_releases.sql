-- One row per year of the items from $first_item to $last_item that had $figure in the published
-- release, which is in $file: how the loaded release differs from it.
-- FAO gives whole years, but the provisional year of a user's own table may lack some months.
with source as (
    select not is_fao_data as has_parts_of_years from krafty_internal.current_source
),

before as (
    select
        item_code, year, exporter_code, importer_code,
        is_provisional and (from source) as was_unfinished,
        suspect_measure is not null as is_suspect,
        krafty_internal.in_figure(
            $figure,
            exporter_tonnes, exporter_value_usd, exporter_head_count, exporter_other_quantity
        ) as by_exporter,
        krafty_internal.in_figure(
            $figure,
            importer_tonnes, importer_value_usd, importer_head_count, importer_other_quantity
        ) as by_importer
    from read_parquet($file)
    where item_code between $first_item and $last_item and (by_exporter > 0 or by_importer > 0)
),

after as (
    select
        item_code, year, exporter_code, importer_code,
        krafty_internal.in_figure(
            $figure,
            exporter_tonnes, exporter_value_usd, exporter_head_count, exporter_other_quantity
        ) as by_exporter,
        krafty_internal.in_figure(
            $figure,
            importer_tonnes, importer_value_usd, importer_head_count, importer_other_quantity
        ) as by_importer
    from krafty_internal.reported_flows
    where item_code between $first_item and $last_item and (by_exporter > 0 or by_importer > 0)
),

-- One row per route and side. A flow that was suspect may be mended in any way.
reports as (
    select
        item_code,
        year,
        unnest(['export', 'import']) as side,
        coalesce(unnest([before.by_exporter, before.by_importer]), 0) as old,
        coalesce(unnest([after.by_exporter, after.by_importer]), 0) as new,
        was_unfinished is true and new > old as is_filling_up
    from before
    full join after using (item_code, year, exporter_code, importer_code)
    where is_suspect is not true
),

sides as (
    select
        item_code,
        year,
        count(*) filter (old > 0) as n_routes_before,
        count(*) filter (new > 0) as n_routes,
        sum(old) as amount_before,
        sum(new) as amount,
        count(*) as n_reports,
        sum(case
            when is_filling_up then 0
            when old = 0 then $addition_weight
            else (greatest(old, new) > $far_off * least(old, new))::integer
        end) as n_changed,
        sum(greatest(old, new)) as reported_amount,
        sum(case
            when is_filling_up then 0
            when old = 0 then $addition_weight * new
            else abs(new - old)
        end) as changed_amount
    from reports
    where old > 0 or new > 0
    group by item_code, year, side
)

-- The two sides report the same trade, so the fuller one gives its size.
select
    item_code,
    year,
    max(n_routes_before) as n_routes_before,
    max(n_routes) as n_routes,
    max(amount_before) as amount_before,
    max(amount) as amount,
    sum(n_reports) as n_reports,
    sum(n_changed) as n_changed,
    sum(reported_amount) as reported_amount,
    sum(changed_amount) as changed_amount,
    bool_or(is_provisional and (from source)) is true as is_unfinished
from sides
left join krafty_internal.source_years using (year)
group by item_code, year
qualify bool_or(max(n_routes_before) > 0) over (partition by item_code)
order by item_code, year;
