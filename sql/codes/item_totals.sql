-- One row per item that FAO computes from others. A group takes the total or its parts, never both.
create or replace view krafty_internal.item_totals as
select 30 as total_code, [27, 28, 29, 31, 32] as part_codes;  -- rice, in milled equivalent
