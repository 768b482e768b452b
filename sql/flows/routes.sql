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
