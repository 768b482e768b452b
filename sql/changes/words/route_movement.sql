-- How one of pair_changes' routes changed: to China fell from 31.7 million t to 8.24 million t.
create or replace macro krafty_internal.route_movement(route, on_side, unit) as
case on_side when 'export' then 'to ' else 'from ' end || route['partner']
|| ' ' || krafty_internal.movement(route['was'], route['now'], unit);
