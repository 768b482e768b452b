-- One row per country and side with trade in either period: as published, and like for like.
create or replace macro compare_trade(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_comparison(for_item, year_a, year_b)
),

ends as (
    select
        *,
        unnest(['export', 'import']) as side,
        unnest([exporter_code, importer_code]) as country_code,
        unnest([importer_code, exporter_code]) as partner_code,
        unnest([exporter_territory_code, importer_territory_code]) as territory_code,
        unnest([has_exporter_changed, has_importer_changed]) as has_state_changed,
        coalesce(from_amount, 0) + from_carried as from_known,
        coalesce(to_amount, 0) + to_carried as to_known
    from krafty_internal.route_changes('asked')
),

traders as (
    select
        comparison,
        ends.country_code,
        territory_code,
        has_state_changed,
        side,
        krafty_internal.known_sum(from_amount) as from_total,
        krafty_internal.known_sum(to_amount) as to_total,
        krafty_internal.exact_sum(from_comparable) as from_like,
        krafty_internal.exact_sum(to_comparable) as to_like,
        case when not has_state_changed then to_like - from_like end as comparable_change,
        krafty_internal.exact_sum(case when compared_by is null then from_amount end)
            as from_unlike,
        krafty_internal.exact_sum(case when compared_by is null then to_amount end) as to_unlike,
        krafty_internal.exact_sum(from_carried) as from_carried_amount,
        krafty_internal.exact_sum(to_carried) as to_carried_amount,
        first(country order by from_known desc, partner_code) filter (from_known > 0)
            as from_top_partner,
        first(country order by to_known desc, partner_code) filter (to_known > 0) as to_top_partner,
        max(from_known) / nullif(krafty_internal.exact_sum(from_known), 0)
            as from_top_partner_share,
        max(to_known) / nullif(krafty_internal.exact_sum(to_known), 0) as to_top_partner_share
    from ends
    join krafty_internal.areas on areas.country_code = partner_code
    group by 1, 2, 3, 4, 5
),

reports as (
    select
        country_code,
        side,
        bool_or(is_reporting and not is_later) as from_has_reported,
        bool_or(is_reporting and is_later) as to_has_reported,
        max(case when is_later then last_reported_year end) as last_reported_year
    from krafty_internal.trader_sides
    join krafty_internal.compared_years('asked') using (item_code, year)
    group by all
),

hubs as (
    select distinct country_code, is_likely_hub
    from asked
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
    from_top_partner_share,
    to_top_partner,
    to_top_partner_share,
    from_like as from_comparable_amount,
    to_like as to_comparable_amount,
    comparable_change,
    from_like / nullif(sum(from_like::decimal(38, 9)) over world, 0) as from_comparable_world_share,
    to_like / nullif(sum(to_like::decimal(38, 9)) over world, 0) as to_comparable_world_share,
    coalesce(from_unlike, 0) as from_unobserved_amount,
    coalesce(to_unlike, 0) as to_unobserved_amount,
    coalesce(unobserved_share, 1) as unobserved_share,
    top_unobserved_partner_code,
    hidden.country as top_unobserved_partner,
    -- A territory's figures are no one state's.
    case when not traders.has_state_changed then partner_shift end as partner_shift,
    case when not traders.has_state_changed then amount_redirected else 0 end as amount_redirected,
    coalesce(from_has_reported, false) as from_has_reported,
    coalesce(to_has_reported, false) as to_has_reported,
    traders.has_state_changed,
    coalesce(is_likely_hub, false) as is_likely_hub,
    from_carried_amount,
    to_carried_amount,
    last_reported_year,
    silence,
    trader.short_name,
    case when comparable_change > 0 then
        row_number() over (world order by comparable_change desc, traders.country_code)::integer
    end as gain_rank,
    case when comparable_change < 0 then
        row_number() over (world order by comparable_change, traders.country_code)::integer
    end as loss_rank
from traders
join asked using (comparison)
left join reports using (country_code, side)
left join hubs using (country_code)
left join krafty_internal.side_changes('asked') as sides
    on sides.country_code = territory_code and sides.side = traders.side
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as trader on trader.country_code = traders.country_code
left join krafty_internal.areas as hidden on hidden.country_code = top_unobserved_partner_code
window world as (partition by traders.side)
order by comparable_change desc nulls last, traders.country_code, traders.side;
