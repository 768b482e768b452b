-- One row per comparison and country: its change, the verdict on it, and the reason.
-- `sides` keeps what shocks need, so that the changes stage compares each two years once.
create or replace macro krafty_internal.judge_countries(pairs) as table
with countries as (
    select
        pair,
        item_code,
        from_year,
        to_year,
        country_code,
        from_cluster_id,
        to_cluster_id,
        change,
        unit,
        -- No more than two terms each, so their order doesn't matter.
        coalesce(sum(amount_redirected), 0) as redirected,
        coalesce(sum(amount_compared), 0) as compared,
        coalesce(sum(unobserved), 0) as unseen,
        coalesce(sum(larger_total), 0) as seen,
        coalesce(max(size / world), 0) as world_share,
        bool_or(is_material) as has_material_side,
        bool_or(is_distorted) as has_gap,
        bool_or(has_changed) as has_own_change,
        nullif(concat_ws(
            ' ',
            max(change_text) filter (has_changed and side = 'export'),
            max(change_text) filter (has_changed and side = 'import')
        ), '') as trade_change,
        first(
            {
                'side': side,
                'cause': side_cause,
                'evidence': evidence,
                'text': change_text,
                'redirected': amount_redirected
            }
            order by side_cause is null, size desc, side
        ) filter (change <> 'stayed') as main,
        first(silence order by unobserved desc, side)
            filter (change <> 'stayed' and own_share >= notable_share) as silence,
        list({
            'side': side,
            'from_total': from_total,
            'to_total': to_total,
            'amount_changed': amount_changed,
            'sharp_change': sharp_change,
            'unobserved': unobserved,
            'world': world,
            'price': price,
            'gainer': gainer,
            'loser': loser,
            'silence': silence
        }) filter (larger_total > 0) as sides
    from krafty_internal.describe_sides(pairs)
    cross join krafty_internal.limits
    group by all
),

-- The same comparisons up to a year later, where that year has clusters.
sequels as materialized (
    select pair as of_pair, listed.item_code, from_year, year as to_year
    from krafty_internal.pair_list(pairs) as listed
    join krafty_internal.fit_years on fit_years.item_code = listed.item_code and year = to_year + 1
),

later_moves as (
    select of_pair as pair, country_code, change as later_change
    from krafty_internal.country_moves((select list(sequels order by of_pair) from sequels))
    join krafty_internal.pair_list((select list(sequels order by of_pair) from sequels)) using (pair)
),

judged as (
    select
        *,
        seen < over_unobserved * unseen or seen = 0 as is_hidden,
        case
            when change = 'stayed' then null
            when succession is not null then 'succession'
            when is_hidden then null
            when change = 'moved' then main['cause']
            when has_material_side then main['side'] || '_size'
        end as cause,
        case
            when change = 'stayed' then null
            when cause is not null then 'confirmed'
            when is_hidden or has_gap then 'reporting_gap'
            else 'uncertain'
        end as verdict
    from countries
    left join krafty_internal.describe_successions(pairs) using (pair, country_code)
    left join later_moves using (pair, country_code)
    cross join krafty_internal.limits
)

select
    item_code,
    from_year,
    to_year,
    country_code,
    from_cluster_id,
    to_cluster_id,
    change,
    verdict,
    cause,
    case
        when cause = 'succession' then succession
        when verdict = 'confirmed' then concat_ws(
            ' ',
            coalesce(main['evidence'], main['text']),
            case when redirected - main['redirected'] > notable_share * seen then format(
                '{} of its {}s changed partner too.',
                krafty_internal.quantity(redirected - main['redirected'], unit),
                case main['side'] when 'export' then 'import' else 'export' end
            ) end,
            silence
        )
        when verdict = 'reporting_gap' then concat_ws(
            ' ',
            coalesce(silence, 'Its figures for the two years come from different reporters.'),
            main['text']
        )
        when verdict = 'uncertain' then concat_ws(
            ' ',
            case
                when not has_own_change then 'It trades much as before, and the clusters changed around it.'
                when not has_material_side then 'Its change is too small to count.'
                else 'Its own change doesn''t point to its new cluster.'
            end,
            coalesce(trade_change, main['text'])
        )
    end as reason,
    -- A territory's figures are no one state's.
    case when succession is null then trade_change end as trade_change,
    case when succession is null then redirected else 0 end as amount_redirected,
    case when succession is null then compared else 0 end as amount_compared,
    case when succession is null then unseen else 0 end as amount_unobserved,
    case when succession is null then seen else 0 end as amount_observed,
    amount_redirected / nullif(amount_compared, 0) as partner_shift,
    coalesce(amount_unobserved / nullif(amount_unobserved + amount_observed, 0), 0)
        as unobserved_share,
    world_share,
    case
        when change = 'stayed' or pair not in (select of_pair from sequels) then null
        when change = 'moved' then later_change <> 'stayed'
        else later_change is not distinct from change
    end as is_lasting,
    case when succession is null then sides end as sides
from judged;
