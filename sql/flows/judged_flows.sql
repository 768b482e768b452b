-- One row per reported flow, with which of its two reports to believe.
create or replace view krafty_internal.judged_flows as
select
    flows.*,
    coalesce(is_exporter_wrong, false) as is_exporter_wrong,
    coalesce(is_importer_wrong, false) as is_importer_wrong,
    false as prefers_exporter
from krafty_internal.reported_flows as flows
left join krafty_internal.suspects using (item_code, year, exporter_code, importer_code);
