-- A share in words: 52%.
create or replace macro krafty_internal.percent(share) as
round(100 * share)::integer || '%';
