-- One row per country and side with trade in either period: as published, and like for like.
create or replace macro compare_trade(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_pair(for_item, year_a, year_b)
),

ends as (
    select
        *,
        unnest(['export', 'import']) as side,
        unnest([exporter_code, importer_code]) as country_code,
        unnest([importer_code, exporter_code]) as partner_code
    from krafty_internal.pair_routes((from asked))
),

traders as (
    select
        pair,
        ends.country_code,
        side,
        krafty_internal.known_sum(from_amount) as from_total,
        krafty_internal.known_sum(to_amount) as to_total,
        krafty_internal.exact_sum(from_comparable) as from_like,
        krafty_internal.exact_sum(to_comparable) as to_like,
        krafty_internal.exact_sum(case when compared_by is null then from_amount end)
            as from_unlike,
        krafty_internal.exact_sum(case when compared_by is null then to_amount end) as to_unlike,
        krafty_internal.exact_sum(from_unseen) as from_carried_amount,
        krafty_internal.exact_sum(to_unseen) as to_carried_amount,
        first(country order by from_amount desc, partner_code) filter (from_amount > 0)
            as from_top_partner,
        first(country order by to_amount desc, partner_code) filter (to_amount > 0)
            as to_top_partner,
        max(from_amount) as from_top_amount,
        max(to_amount) as to_top_amount
    from ends
    join krafty_internal.areas on areas.country_code = partner_code
    group by all
),

latest as (
    select country_code, side, last_reported_year
    from krafty_internal.pair_list((from asked))
    join krafty_internal.trader_sides using (item_code)
    where year = to_year
),

hubs as (
    select distinct country_code, is_likely_hub
    from krafty_internal.pair_list((from asked))
    join krafty_internal.hubs using (item_code)
    where year in (from_year, to_year)
)

select
    item_code,
    item,
    from_year,
    to_year,
    traders.country_code,
    trader.iso3,
    trader.country,
    traders.side,
    item_measures.unit,
    traders.from_total as from_amount,
    traders.to_total as to_amount,
    traders.from_total / sum(traders.from_total::decimal(38, 9)) over world as from_world_share,
    traders.to_total / sum(traders.to_total::decimal(38, 9)) over world as to_world_share,
    from_top_partner,
    from_top_amount / nullif(traders.from_total, 0) as from_top_partner_share,
    to_top_partner,
    to_top_amount / nullif(traders.to_total, 0) as to_top_partner_share,
    from_like as from_comparable_amount,
    to_like as to_comparable_amount,
    case when territory_code is null then to_like - from_like end as comparable_change,
    from_like / nullif(sum(from_like::decimal(38, 9)) over world, 0) as from_comparable_world_share,
    to_like / nullif(sum(to_like::decimal(38, 9)) over world, 0) as to_comparable_world_share,
    coalesce(from_unlike, 0) as from_unobserved_amount,
    coalesce(to_unlike, 0) as to_unobserved_amount,
    coalesce(unobserved_share, 1) as unobserved_share,
    top_unobserved_partner_code,
    hidden.country as top_unobserved_partner,
    -- A territory's figures are no one state's.
    case when territory_code is null then partner_shift end as partner_shift,
    case when territory_code is null then amount_redirected else 0 end as amount_redirected,
    coalesce(from_n_reported > 0, false) as from_has_reported,
    coalesce(to_n_reported > 0, false) as to_has_reported,
    territory_code is not null as has_state_changed,
    coalesce(is_likely_hub, false) as is_likely_hub,
    from_carried_amount,
    to_carried_amount,
    last_reported_year,
    silence,
    trader.short_name
from traders
join krafty_internal.pair_list((from asked)) using (pair)
left join latest using (country_code, side)
left join hubs using (country_code)
left join krafty_internal.pair_successions((from asked)) using (pair, country_code)
left join krafty_internal.pair_sides((from asked)) as sides
    on sides.country_code = coalesce(territory_code, traders.country_code)
    and sides.side = traders.side
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as trader on trader.country_code = traders.country_code
left join krafty_internal.areas as hidden on hidden.country_code = top_unobserved_partner_code
window world as (partition by traders.side)
order by comparable_change desc nulls last, traders.country_code, traders.side;
