-- Which figure measures an item that has these. Without a measure: tonnes, or else dollars.
create or replace macro krafty_internal.figure_for(
    measure, has_tonnes, has_value, has_head_count, other_unit
) as
case
    when measure = 'value' then 'value_usd'
    when has_tonnes then 'tonnes'
    when has_value and measure is null then 'value_usd'
    when has_head_count then 'head_count'
    when other_unit is not null then 'other_quantity'
    else 'tonnes'
end;
