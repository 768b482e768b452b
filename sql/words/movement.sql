-- How an amount changed, to follow its subject: fell from 6.8 million t to 158,000 t.
create or replace macro krafty_internal.movement(was, became, unit) as
case
    when krafty_internal.rounded(became) = krafty_internal.rounded(was) then 'stayed at '
    else case when became > was then 'rose from ' else 'fell from ' end
        || case when was = 0 then 'nothing' else krafty_internal.quantity(was, unit) end || ' to '
end || case when became = 0 then 'nothing' else krafty_internal.quantity(became, unit) end;
