-- Two years as a `year_pairs` list. Comparisons run forward in time, whichever is named first.
create or replace macro krafty_internal.one_pair(year_a, year_b) as
[[least(year_a::integer, year_b::integer), greatest(year_a::integer, year_b::integer)]];
