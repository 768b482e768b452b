-- weigh_sides' rows, with the country's totals over both sides and the side's change in words.
create or replace macro krafty_internal.describe_sides(pairs) as table
with weighed as (
    select
        *,
        larger_total + unobserved as size,
        size / nullif(sum(size) over country, 0) as own_share,
        list_min(shifts) as fall,
        list_max(shifts) as rise
    from krafty_internal.weigh_sides(pairs)
    window country as (partition by pair, country_code)
)

select
    weighed.*,
    listed.* exclude (pair),
    unit,
    is_in_sight and (has_resized or has_shifted) and (is_material or own_share >= weighty_side)
        as has_changed,
    own_share >= weighty_side and unobserved + artefact >= ordinary_change * size as is_distorted,
    case when larger_total > 0 and (has_changed or change <> 'stayed') then concat(
        'Its ' || side || 's ' || krafty_internal.movement(from_total, to_total, unit),
        case when unobserved_share >= notable_share then ' on the routes that can be compared' end,
        case when has_shifted then '; the share of ' || nullif(concat_ws(
            ', and that of ',
            case when fall['by'] < 0 then krafty_internal.share_movement(fall, fallen.short_name) end,
            case when rise['by'] > 0 then krafty_internal.share_movement(rise, risen.short_name) end
        ), '') end,
        '.'
    ) end as change_text
from weighed
join krafty_internal.pair_list(pairs) as listed using (pair)
join krafty_internal.item_measures using (item_code)
cross join krafty_internal.limits
left join krafty_internal.areas as fallen on fallen.country_code = fall['partner_code']
left join krafty_internal.areas as risen on risen.country_code = rise['partner_code'];
