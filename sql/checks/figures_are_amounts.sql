-- A flow with a figure that is negative or not finite. To DuckDB, NaN is above infinity.
select item_code, year, exporter_code, importer_code
from krafty_internal.reported_flows
where exporter_tonnes < 0 or exporter_tonnes >= 'infinity'
    or importer_tonnes < 0 or importer_tonnes >= 'infinity'
    or exporter_value_usd < 0 or exporter_value_usd >= 'infinity'
    or importer_value_usd < 0 or importer_value_usd >= 'infinity'
    or exporter_head_count < 0 or exporter_head_count >= 'infinity'
    or importer_head_count < 0 or importer_head_count >= 'infinity'
    or exporter_other_quantity < 0 or exporter_other_quantity >= 'infinity'
    or importer_other_quantity < 0 or importer_other_quantity >= 'infinity';
