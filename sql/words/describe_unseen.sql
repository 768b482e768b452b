-- A sentence on the part of a side's trade that nobody saw; null unless it is over `least_share`.
create or replace macro krafty_internal.describe_unseen(seen, unseen, unit, trade, least_share) as
case when unseen > least_share * (seen + unseen)
    then 'About ' || krafty_internal.quantity(unseen, unit) || ' of ' || trade || ' are unseen.'
end;
