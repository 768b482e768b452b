-- One row per suspect flow of the releases that published_flows shows.
create or replace view krafty_internal.published_suspects as
select item_code, year, exporter_code, importer_code, reason
from krafty_internal.suspects
anti join krafty_internal.held_items using (item_code)
union all by name
from krafty_internal.held_suspects
semi join krafty_internal.held_items using (item_code);
