-- incoming: the items of the source. Those of earlier sources stay listed, with nothing to measure.
create or replace temp table new_items as
with measured as (
    select
        item_code,
        greatest(max(exporter_tonnes), max(importer_tonnes), 0) > 0 as has_tonnes,
        greatest(max(exporter_value_usd), max(importer_value_usd), 0) > 0 as has_value,
        greatest(max(exporter_head_count), max(importer_head_count), 0) > 0 as has_head_count
    from krafty_internal.reported_flows
    group by item_code
)

select
    item_code,
    coalesce(incoming.cpc_code::varchar, earlier.cpc_code) as cpc_code,
    incoming.item,
    measured.has_tonnes,
    measured.has_value,
    measured.has_head_count,
    incoming.other_unit
from incoming
join measured using (item_code)
left join krafty_internal.catalogue as earlier using (item_code);

delete from krafty_internal.catalogue
where item_code in (select item_code from new_items);

update krafty_internal.catalogue
set has_tonnes = false, has_value = false, has_head_count = false, other_unit = null,
    within_codes = null;

insert into krafty_internal.catalogue by name
from new_items
order by item_code;

drop table new_items;
