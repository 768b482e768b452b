-- The sum of the amounts that are known; null if that is nothing while some are unknown.
create or replace macro krafty_internal.known_sum(term) as
case when max(term) > 0 or count(term) = count(*) then krafty_internal.exact_sum(term) end;
