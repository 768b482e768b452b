-- How trade with one of partner_names changed: to China fell from 31.7 million t to 8.24 million t.
create or replace macro krafty_internal.route_movement(route, named, on_side, in_unit, by_year) as
case on_side when 'export' then 'to ' else 'from ' end || named['partner']
|| case when named['ended_in'] < by_year then ' and its successors ' else ' ' end
|| krafty_internal.movement(route['was'], route['now'], in_unit);
