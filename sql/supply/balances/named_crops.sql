-- One row per item or group, and crop that belongs to it, whether or not the source has that crop.
create or replace view krafty_internal.named_crops as
with crops as (
    select item_code, crop_code from krafty_internal.supply_members
    union
    select group_code, coalesce(crop_code, item_code)
    from (
        select group_code, unnest(member_codes) as item_code
        from krafty_internal.bundled_item_groups
    )
    left join krafty_internal.crop_forms using (item_code)
)

select crops.item_code, crop_code, coalesce(traded.item, listed.item, 'item ' || crop_code) as crop
from crops
left join krafty_internal.catalogue as traded on traded.item_code = crop_code
left join krafty_internal.production_items as listed on listed.item_code = crop_code;
