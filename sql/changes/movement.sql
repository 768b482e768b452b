-- How an amount changed, to follow its subject: fell from 6.8 million t to 158,000 t.
create or replace macro krafty_internal.movement(was, became, unit) as
case
    when krafty_internal.figure(became) > krafty_internal.figure(was) then 'rose from '
    when krafty_internal.figure(became) < krafty_internal.figure(was) then 'fell from '
    else 'went from '
end || krafty_internal.quantity(was, unit) || ' to ' || krafty_internal.quantity(became, unit);
