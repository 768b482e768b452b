-- One row per comparison, territory and side: its like-for-like change, set against the world's
-- trade and against what is out of sight. Shocks and verdicts both rest on this.
create or replace macro krafty_internal.pair_sides(pairs) as table
with reports as materialized (
    from krafty_internal.pair_reports(pairs)
),

worlds as (
    select
        pair,
        unit,
        max(world_amount) as world,
        max(coalesce(usd_per_unit, case unit when 't' then usd_per_tonne end)) as price
    from krafty_internal.pair_years(pairs)
    join krafty_internal.settled_years using (item_code, year)
    join krafty_internal.item_measures using (item_code)
    cross join krafty_internal.limits
    group by pair, unit
),

sized as (
    select
        *,
        greatest(from_total, to_total) as larger_total,
        least(from_total, to_total) as amount_compared,
        greatest(uncompared, missing_amount) as unobserved
    from krafty_internal.pair_changes(pairs)
    left join reports using (pair, country_code, side)
    join worlds using (pair)
)

select
    sized.*,
    coalesce(partner_shift * amount_compared, 0) as amount_redirected,
    coalesce(unobserved / nullif(unobserved + larger_total, 0), 0) as unobserved_share,
    case when unobserved_share >= notable_share then 'comparable ' else '' end || sized.side || 's'
        as trade_in_words,
    larger_total > 0 and amount_changed >= over_unobserved * unobserved as is_in_sight,
    amount_changed >= large_share * world
        or amount_changed >= material_share * world
        and coalesce(amount_changed * price >= material_usd, true) as is_material,
    larger_total > 0 and larger_total >= sharp_ratio * amount_compared as has_resized,
    to_total > 0 and coalesce(partner_shift, 1) >= ordinary_change as has_shifted,
    case when has_shifted and list_min(shifts)['by'] < 0 then list_min(shifts) end as fall,
    case when has_shifted and list_max(shifts)['by'] > 0 then list_max(shifts) end as rise,
    case
        when unobserved_share >= notable_share then format(
            '{} of its {}s can''t be compared: {}.',
            krafty_internal.percent(unobserved_share),
            sized.side,
            case
                when sized.lapse is not null then sized.lapse
                when unobserved > 2 * uncompared then 'their partners are unspecified'
                when theirs.lapse is not null then theirs.lapse
                else 'the figures with ' || krafty_internal.with_article(short_name)
                    || ' are incomplete or in doubt'
            end
        )
        else krafty_internal.sentence(sized.lapse)
    end as silence
from sized
cross join krafty_internal.limits
left join reports as theirs
    on theirs.pair = sized.pair
    and theirs.country_code = top_unobserved_partner_code
    and theirs.side = case sized.side when 'export' then 'import' else 'export' end
left join krafty_internal.areas on areas.country_code = top_unobserved_partner_code;
