-- Which figure measures an item, given the flows that each covers, as item_figures has them: the
-- first of tonnes, dollars, heads and any other that covers nine tenths of what the best one does.
-- The measure 'quantity' passes over dollars, and the others name their figure.
create or replace macro krafty_internal.figure_for(measure, tonnes, usd, heads, other) as
case
    when measure = 'tonnes' then 'tonnes'
    when measure = 'value' then 'value_usd'
    when measure = 'heads' then 'head_count'
    when tonnes >= 0.9 * greatest(heads, other, case when measure is null then usd end, 0)
        then 'tonnes'
    when measure is null and usd >= 0.9 * greatest(heads, other, 0) then 'value_usd'
    when heads >= 0.9 * coalesce(other, 0) then 'head_count'
    when other is not null then 'other_quantity'
    else 'tonnes'
end;
