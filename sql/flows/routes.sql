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
        case when reported_by <> 'importer' then by_exporter end as exporter_amount,
        case when reported_by <> 'exporter' then by_importer end as importer_amount
    from krafty_internal.measured_flows
    anti join krafty_internal.settled_items using (item_code)
)

select
    item_code,
    year,
    exporter_code,
    importer_code,
    krafty_internal.reconcile(exporter_amount, importer_amount) as amount,
    unit,
    exporter_amount,
    importer_amount,
    false as is_suspect
from sides
where amount > 0
union all
select
    item_code, year, exporter_code, importer_code,
    amount, unit, exporter_amount, importer_amount, is_suspect
from krafty_internal.settled_routes
join krafty_internal.settled_items using (item_code)
where amount > 0;
