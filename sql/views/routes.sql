-- One row per item, year, exporter and importer with trade, under the item's settings.
-- A side that the settings leave out is null.
create or replace view krafty_internal.routes as
with sides as (
    select
        item_code,
        year,
        exporter_code,
        importer_code,
        unit,
        case
            when reported_by = 'importer' then null
            when figure = 'tonnes' then exporter_tonnes
            when figure = 'value_usd' then exporter_value_usd
            when figure = 'head_count' then exporter_head_count
            else exporter_other_quantity
        end as exporter_amount,
        case
            when reported_by = 'exporter' then null
            when figure = 'tonnes' then importer_tonnes
            when figure = 'value_usd' then importer_value_usd
            when figure = 'head_count' then importer_head_count
            else importer_other_quantity
        end as importer_amount
    from krafty_internal.reported_flows
    join krafty_internal.item_measures using (item_code)
)

select
    item_code,
    year,
    exporter_code,
    importer_code,
    krafty_internal.reconcile(exporter_amount, importer_amount) as amount,
    unit,
    exporter_amount,
    importer_amount
from sides
where amount > 0;
