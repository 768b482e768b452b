-- A side's change, to follow "its": the totals, and then those of two shifts that aren't null.
create or replace macro krafty_internal.describe_change(trade, was, became, unit, one, other) as
trade || ' ' || krafty_internal.movement(was, became, unit)
|| coalesce('; the share of ' || nullif(concat_ws(
    ', and that of ', krafty_internal.share_movement(one), krafty_internal.share_movement(other)
), ''), '')
|| '.';
