-- One row per country and side with trade in either year: as published, and like for like.
create or replace macro compare_trade(for_item, year_a, year_b) as table
with territories as materialized (
    from krafty_internal.pair_territories(for_item, krafty_internal.one_pair(year_a, year_b))
),

compared as materialized (
    from krafty_internal.pair_routes(
        for_item, krafty_internal.one_pair(year_a, year_b), 'territories'
    )
),

sides as (
    select
        *,
        unnest(['export', 'import']) as side,
        unnest([exporter_code, importer_code]) as country_code,
        unnest([importer_code, exporter_code]) as partner_code
    from compared
),

traders as (
    select
        from_year,
        to_year,
        sides.country_code,
        side,
        krafty_internal.exact_sum(from_amount) as from_total,
        krafty_internal.exact_sum(to_amount) as to_total,
        krafty_internal.exact_sum(from_comparable) as from_comparable_total,
        krafty_internal.exact_sum(to_comparable) as to_comparable_total,
        krafty_internal.exact_sum(case when compared_by is null then from_amount else 0 end)
            as from_unobserved_amount,
        krafty_internal.exact_sum(case when compared_by is null then to_amount else 0 end)
            as to_unobserved_amount,
        krafty_internal.exact_sum(
            case when compared_by is null then greatest(from_amount, to_amount) else 0 end
        ) as unobserved,
        first(country order by from_amount desc, partner_code) filter (from_amount > 0)
            as from_top_partner,
        first(country order by to_amount desc, partner_code) filter (to_amount > 0)
            as to_top_partner,
        max(from_amount) as from_top_amount,
        max(to_amount) as to_top_amount,
        first(partner_code order by from_amount + to_amount desc, partner_code)
            filter (compared_by is null) as top_unobserved_partner_code,
        first(country order by from_amount + to_amount desc, partner_code)
            filter (compared_by is null) as top_unobserved_partner
    from sides
    join krafty_internal.areas on areas.country_code = partner_code
    group by all
),

partners as (
    from krafty_internal.pair_partners('compared')
),

-- A territory's figures are no one state's.
shifts as (
    select country_code, side, partner_shift, amount_redirected
    from krafty_internal.side_changes('partners')
    anti join (from territories where has_ended) using (country_code)
),

hubs as (
    select country_code, bool_or(is_likely_hub) as is_likely_hub
    from country_exposure
    where item_code = for_item and year in (year_a::integer, year_b::integer)
    group by all
),

world as (
    select
        nullif(krafty_internal.exact_sum(from_amount), 0) as from_world,
        nullif(krafty_internal.exact_sum(to_amount), 0) as to_world,
        nullif(krafty_internal.exact_sum(from_comparable), 0) as from_comparable_world,
        nullif(krafty_internal.exact_sum(to_comparable), 0) as to_comparable_world
    from compared
)

select
    item_code,
    item,
    from_year,
    to_year,
    country_code,
    iso3,
    country,
    side,
    unit,
    from_total as from_amount,
    to_total as to_amount,
    from_total / from_world as from_world_share,
    to_total / to_world as to_world_share,
    from_top_partner,
    from_top_amount / nullif(from_total, 0) as from_top_partner_share,
    to_top_partner,
    to_top_amount / nullif(to_total, 0) as to_top_partner_share,
    from_comparable_total as from_comparable_amount,
    to_comparable_total as to_comparable_amount,
    case when not (is_successor or has_ended) then to_comparable_total - from_comparable_total end
        as comparable_change,
    from_comparable_total / from_comparable_world as from_comparable_world_share,
    to_comparable_total / to_comparable_world as to_comparable_world_share,
    from_unobserved_amount,
    to_unobserved_amount,
    unobserved / (unobserved + coalesce(greatest(from_comparable_total, to_comparable_total), 0))
        as unobserved_share,
    top_unobserved_partner_code,
    top_unobserved_partner,
    partner_shift,
    coalesce(amount_redirected, 0) as amount_redirected,
    case side when 'export' then from_reported_exports else from_reported_imports end
        as from_has_reported,
    case side when 'export' then to_reported_exports else to_reported_imports end
        as to_has_reported,
    is_successor or has_ended as has_state_changed,
    is_likely_hub
from traders
left join hubs using (country_code)
left join shifts using (country_code, side)
join territories using (from_year, to_year, country_code)
cross join world
join krafty_internal.item_measures on item_code = for_item
join krafty_internal.areas using (country_code)
union all by name
from krafty_internal.refuse_unanalysed(for_item, year_a, year_b)
order by comparable_change desc nulls last, country_code, side
offset 0;
