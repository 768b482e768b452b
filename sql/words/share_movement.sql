-- How a share changed, to follow its subject: rose from 15% to 32%.
create or replace macro krafty_internal.share_movement(was, became) as
case
    when krafty_internal.percent(was) = krafty_internal.percent(became) then 'stayed at '
    else case when became > was then 'rose from ' else 'fell from ' end
        || krafty_internal.percent(was) || ' to '
end || krafty_internal.percent(became);
