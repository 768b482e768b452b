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
        'Like for like, its ' || side || 's went from ' || krafty_internal.quantity(from_total, unit)
            || ' to ' || krafty_internal.quantity(to_total, unit),
        case when has_shifted and fall['by'] < 0 then
            '; the share of ' || krafty_internal.with_article(fallen.short_name) || ' fell from '
            || krafty_internal.percent(fall['was']) || ' to ' || krafty_internal.percent(fall['now'])
        end,
        case when has_shifted and rise['by'] > 0 and from_total > 0 then
            case when fall['by'] < 0 then ', and that of ' else '; the share of ' end
            || krafty_internal.with_article(risen.short_name) || ' rose from '
            || krafty_internal.percent(rise['was']) || ' to ' || krafty_internal.percent(rise['now'])
        end,
        '.'
    ) end as change_text
from weighed
join krafty_internal.pair_list(pairs) as listed using (pair)
join krafty_internal.item_measures using (item_code)
cross join krafty_internal.limits
left join krafty_internal.areas as fallen on fallen.country_code = fall['partner_code']
left join krafty_internal.areas as risen on risen.country_code = rise['partner_code'];
