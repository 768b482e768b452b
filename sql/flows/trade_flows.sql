-- One row per item, year, exporter and importer: the reconciled figures, then each side's own.
create or replace view trade_flows as
select
    flows.item_code,
    catalogue.item,
    flows.year,
    flows.exporter_code,
    exporters.iso3 as exporter_iso3,
    exporters.country as exporter,
    flows.importer_code,
    importers.iso3 as importer_iso3,
    importers.country as importer,
    krafty_internal.reconcile(exporter_tonnes, importer_tonnes) as tonnes,
    krafty_internal.reconcile(exporter_value_usd, importer_value_usd) as value_usd,
    krafty_internal.reconcile(exporter_head_count, importer_head_count) as head_count,
    krafty_internal.reconcile(exporter_other_quantity, importer_other_quantity) as other_quantity,
    catalogue.other_unit,
    exporter_tonnes,
    importer_tonnes,
    exporter_value_usd,
    importer_value_usd,
    exporter_head_count,
    importer_head_count,
    exporter_other_quantity,
    importer_other_quantity,
    source_years.is_provisional
from krafty_internal.reported_flows as flows
join krafty_internal.catalogue on catalogue.item_code = flows.item_code
join krafty_internal.areas as exporters on exporters.country_code = flows.exporter_code
join krafty_internal.areas as importers on importers.country_code = flows.importer_code
join krafty_internal.source_years on source_years.year = flows.year;
