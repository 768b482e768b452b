-- One row per item or group (null: all), member, year and route, in tonnes of the member's crop.
-- An analysed member has its settled routes, and any other the source's believed figures.
create or replace macro krafty_internal.crop_routes(item_codes) as table
with members as not materialized (
    from krafty_internal.supply_members
    where coalesce(list_contains(item_codes, item_code), true)
)

select
    members.item_code, item, crop_code, is_settled, year, exporter_code, importer_code,
    factor * (amount + held_amount) as tonnes,
    factor * held_amount as carried,
    factor * (unobserved_amount - held_amount) as unobserved
from krafty_internal.settled_routes as routes
join members on member_code = routes.item_code and is_settled
union all
select
    members.item_code, members.item, crop_code, is_settled, year, exporter_code, importer_code,
    factor * tonnes, 0, 0
from trade_flows as flows
join members on member_code = flows.item_code and not is_settled
where tonnes > 0 and not is_suspect;
