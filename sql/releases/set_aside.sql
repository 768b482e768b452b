-- Keeps what is published, to compare the next release with. The flows are too many for memory.
create or replace temp table earlier_items as
select item_code, item, figure, measures.other_unit
from krafty_internal.item_measures as measures
where item_code in (
    select item_code from krafty_internal.reported_flows
    union
    select item_code from krafty_internal.held_items
);

create or replace temp table earlier_suspects as
from krafty_internal.published_suspects;

copy (from krafty_internal.published_flows) to $file (format parquet);
