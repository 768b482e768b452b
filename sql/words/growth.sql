-- A rate of growth, to follow its subject: 0.86 is "rose by 86%".
create or replace macro krafty_internal.growth(rate) as
case
    when abs(rate) < 0.0005 then 'stayed level'
    when rate >= 0.995 then format('rose by {:,}%', round(100 * rate)::bigint)
    when rate > 0 then 'rose by ' || krafty_internal.percent(rate)
    else 'fell by ' || krafty_internal.percent(-rate)
end;
