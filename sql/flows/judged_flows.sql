-- One row per reported flow, with which of its two reports to prefer: one that isn't suspect, else
-- an official figure to one that FAO flagged, else that of the better reporter.
create or replace view krafty_internal.judged_flows as
select
    flows.*,
    suspects.measure as suspect_measure,
    is_exporter_wrong,
    is_importer_wrong,
    case
        when is_exporter_wrong <> is_importer_wrong then is_importer_wrong
        when (exporter_flag is null) <> (importer_flag is null) then exporter_flag is null
        else trusted.year is not null
    end as prefers_exporter
from krafty_internal.reported_flows as flows
left join krafty_internal.trusted_exporters as trusted using (year, exporter_code, importer_code)
left join krafty_internal.suspects using (item_code, year, exporter_code, importer_code);
