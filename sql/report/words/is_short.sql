-- Whether an amount is given as "at least". Less unreported trade than this is within the usual
-- gap between two sides' reports.
create or replace macro krafty_internal.is_short(seen, unseen) as
unseen > 0.05 * (seen + unseen);
