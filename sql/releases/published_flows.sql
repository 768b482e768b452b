-- One row per item, year, exporter and importer that users see: the source's flows, or for a held
-- item those of the last release that let it in.
create or replace view krafty_internal.published_flows as
select judged_flows.*, is_provisional, n_reporters as n_source_reporters
from krafty_internal.judged_flows
join krafty_internal.source_years using (year)
anti join krafty_internal.held_items using (item_code)
union all by name
from krafty_internal.held_flows
semi join krafty_internal.held_items using (item_code);
