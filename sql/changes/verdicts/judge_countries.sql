-- One row per comparison and country: its change, the verdict on it, and the reason.
-- `sides` keeps what shocks need, so that the changes stage compares each two years once.
create or replace macro krafty_internal.judge_countries(pairs) as table
with countries as (
    select
        pair,
        country_code,
        from_cluster_id,
        to_cluster_id,
        change,
        -- Two terms at most, so their order doesn't matter.
        coalesce(sum(amount_redirected), 0) as redirected,
        coalesce(sum(amount_compared), 0) as compared,
        coalesce(sum(larger_total), 0) as seen,
        coalesce(sum(unobserved), 0) as unseen,
        coalesce(max(size / world), 0) as world_share,
        bool_or(is_material) as is_material,
        bool_or(is_distorted) as is_distorted,
        max(doubt) as doubt,
        nullif(concat_ws(
            ' ',
            max(change_text) filter (has_changed and side = 'export'),
            max(change_text) filter (has_changed and side = 'import')
        ), '') as trade_change,
        first(
            struct_pack(side, cause, evidence, change_text, amount_redirected, unit)
            order by cause is null, size desc, side
        ) filter (change <> 'stayed') as main,
        first(silence order by unobserved desc, side)
            filter (change <> 'stayed' and own_share >= notable_share) as silence,
        list(struct_pack(
            side, from_total, to_total, amount_changed, sharp_change, gainer, loser,
            unobserved, trade_in_words, silence, world, price
        )) filter (larger_total > 0) as sides
    from krafty_internal.weigh_sides(pairs)
    group by pair, country_code, from_cluster_id, to_cluster_id, change
),

judged as (
    select
        *,
        seen <= over_unobserved * unseen as is_hidden,
        case
            when change = 'stayed' then null
            when succession is not null then 'succession'
            when is_hidden then null
            when change = 'moved' then main['cause']
            when is_material then main['side'] || '_size'
        end as cause,
        case
            when change = 'stayed' then null
            when cause is not null then 'confirmed'
            when is_hidden or is_distorted then 'reporting_gap'
            else 'uncertain'
        end as verdict
    from countries
    left join krafty_internal.describe_successions(pairs) using (pair, country_code)
    cross join krafty_internal.limits
),

-- The same comparisons, carried on to the year after.
sequels as materialized (
    select list(struct_pack(item_code, from_year, to_year := to_year + 1) order by pair)
    from krafty_internal.pair_list(pairs)
),

later as (
    select pair, country_code, change as later_change
    from krafty_internal.country_moves((from sequels))
)

select
    listed.item_code,
    from_year,
    to_year,
    country_code,
    from_cluster_id,
    to_cluster_id,
    change,
    verdict,
    cause,
    case verdict
        when 'confirmed' then concat_ws(
            ' ',
            coalesce(succession, main['evidence'], main['change_text']),
            -- Or amount_redirected could exceed all the trade that the reason speaks of.
            case when redirected - main['amount_redirected'] > notable_share * seen then
                krafty_internal.quantity(redirected - main['amount_redirected'], main['unit'])
                || case main['side'] when 'export' then ' of its imports' else ' of its exports' end
                || ' changed partner too.'
            end,
            silence
        )
        when 'reporting_gap' then concat_ws(
            ' ',
            coalesce(silence, 'Its figures for the two years come from different reporters.'),
            main['change_text']
        )
        when 'uncertain' then concat_ws(
            ' ',
            case
                when trade_change is null then 'It trades much as before; the clusters changed.'
                when not is_material then 'Its change is too small to count.'
                else coalesce(doubt, 'Its own change doesn''t point to its new cluster.')
            end,
            coalesce(trade_change, main['change_text'])
        )
    end as reason,
    trade_change,
    redirected / nullif(compared, 0) as partner_shift,
    redirected as amount_redirected,
    coalesce(unseen / nullif(seen + unseen, 0), 0) as unobserved_share,
    world_share,
    -- A move held unless the country was then back with its old cluster.
    case
        when change is null or change = 'stayed' or next_fit.year is null then null
        when change = 'moved' then later_change <> 'stayed'
        else later_change is not distinct from change
    end as is_lasting,
    compared,
    seen,
    unseen,
    sides
from judged
join krafty_internal.pair_list(pairs) as listed using (pair)
left join later using (pair, country_code)
left join krafty_internal.fit_years as next_fit
    on next_fit.item_code = listed.item_code and next_fit.year = to_year + 1;
