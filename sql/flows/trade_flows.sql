-- One row per item, year, exporter and importer: the reconciled figures, then each side's own.
create or replace view trade_flows as
select
    item_code,
    item,
    year,
    exporter_code,
    exporters.iso3 as exporter_iso3,
    exporters.country as exporter,
    importer_code,
    importers.iso3 as importer_iso3,
    importers.country as importer,
    krafty_internal.reconcile(exporter_tonnes, importer_tonnes, prefers_exporter) as tonnes,
    krafty_internal.reconcile(exporter_value_usd, importer_value_usd, prefers_exporter)
        as value_usd,
    krafty_internal.reconcile(exporter_head_count, importer_head_count, prefers_exporter)
        as head_count,
    krafty_internal.reconcile(exporter_other_quantity, importer_other_quantity, prefers_exporter)
        as other_quantity,
    other_unit,
    exporter_tonnes,
    importer_tonnes,
    exporter_value_usd,
    importer_value_usd,
    exporter_head_count,
    importer_head_count,
    exporter_other_quantity,
    importer_other_quantity,
    is_provisional,
    exporter_flag,
    importer_flag,
    case when prefers_exporter then 'exporter' else 'importer' end as preferred_side,
    suspect_measure is not null as is_suspect,
    exporters.short_name as exporter_short_name,
    importers.short_name as importer_short_name
from krafty_internal.published_flows
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as exporters on exporters.country_code = exporter_code
join krafty_internal.areas as importers on importers.country_code = importer_code;
