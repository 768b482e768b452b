-- One row per item or group that is counted in tonnes, and traded item that it is made of; a plain
-- item has itself. A "crop" is whatever is produced under one code, meat and wine included.
create or replace view krafty_internal.supply_members as
with in_tonnes as (
    select item_code, item, figure is not distinct from 'tonnes' as is_settled
    from krafty_internal.catalogue
    left join krafty_internal.settled_items using (item_code)
    -- A bloc that is merged into one trader has no harvest of its own.
    anti join krafty_internal.merged_countries using (item_code)
    where has_tonnes or figure = 'tonnes'
),

members as (
    select item_code, item, coalesce(member_code, item_code) as member_code
    from in_tonnes
    left join krafty_internal.item_members using (item_code)
    union all
    select group_code, name, unnest(krafty_internal.counted_members(member_codes))
    from krafty_internal.bundled_item_groups
    where adds_weights and group_code not in (select item_code from in_tonnes)
)

select
    members.item_code,
    members.item,
    member_code,
    coalesce(crop_code, member_code) as crop_code,
    coalesce(factor, 1) as factor,
    is_settled
from members
join in_tonnes as traded on traded.item_code = member_code
-- Alone, an item is a crop of its own; but milled rice (31) is most of the rice that is traded.
left join krafty_internal.crop_forms as forms
    on forms.item_code = member_code and (members.item_code <> member_code or member_code = 31);
