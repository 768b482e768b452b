-- Of a report's four measures, the one that `figure` names.
create or replace macro krafty_internal.in_figure(figure, tonnes, usd, heads, other) as
case figure
    when 'tonnes' then tonnes
    when 'value_usd' then usd
    when 'head_count' then heads
    else other
end;
