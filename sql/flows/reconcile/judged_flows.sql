-- One row per reported flow, with which of its two reports to prefer: one that isn't suspect, else
-- an official figure to one that FAO flagged, else by the reporters' records and the figures' size.
create or replace view krafty_internal.judged_flows as
select
    flows.*,
    suspects.measure as suspect_measure,
    is_exporter_wrong,
    is_importer_wrong,
    case
        when is_exporter_wrong <> is_importer_wrong then is_importer_wrong
        when (exporter_flag is null) <> (importer_flag is null) then exporter_flag is null
        else reliability_margin < coalesce(exporter_lead, 0) + omission_weight * coalesce(
            krafty_internal.gap(exporter_tonnes, importer_tonnes),
            krafty_internal.gap(exporter_head_count, importer_head_count),
            krafty_internal.gap(exporter_other_quantity, importer_other_quantity),
            krafty_internal.gap(exporter_value_usd, importer_value_usd),
            0
        )
    end as prefers_exporter
from krafty_internal.reported_flows as flows
cross join krafty_internal.limits
left join krafty_internal.reliability_leads using (year, exporter_code, importer_code)
left join krafty_internal.suspects using (item_code, year, exporter_code, importer_code);
