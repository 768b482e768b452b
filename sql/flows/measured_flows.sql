-- One row per item, year, exporter and importer: both sides' figures in the item's measure.
create or replace view krafty_internal.measured_flows as
select
    item_code,
    item,
    year,
    exporter_code,
    importer_code,
    unit,
    reported_by,
    case figure
        when 'tonnes' then exporter_tonnes
        when 'value_usd' then exporter_value_usd
        when 'head_count' then exporter_head_count
        else exporter_other_quantity
    end as by_exporter,
    case figure
        when 'tonnes' then importer_tonnes
        when 'value_usd' then importer_value_usd
        when 'head_count' then importer_head_count
        else importer_other_quantity
    end as by_importer
from krafty_internal.reported_flows
join krafty_internal.item_measures using (item_code);
