-- One row per comparison in `pairs`, numbered. Every macro that takes `pairs` takes such a list:
-- structs of item_code, from_first, from_year, to_first, to_year and only_codes. A single year is a
-- period that starts where it ends. only_codes, unless null, limits the routes to those countries'.
create or replace macro krafty_internal.pair_list(pairs) as table
select generate_subscripts(listed, 1)::integer as pair, unnest(listed, recursive := true)
from (select pairs as listed);
