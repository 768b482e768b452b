-- A side's amount: null if none was seen while some may be out of sight, and 0 if it has no row.
create or replace macro krafty_internal.known_amount(seen, is_unreported, unseen) as
case when seen = 0 and (is_unreported or unseen > 0) then null else coalesce(seen, 0) end;
