-- The rows of trader_sides for new_routes, the result of settle_routes with the same parameters.
with members as (
    select unnest($members::integer[]) as item_code
),

merges as (
    select
        unnest($merged_members::integer[]) as member_code,
        unnest($merged_codes::integer[]) as trader_code
),

ends as (
    select *, 'export' as side, exporter_code as trader_code, exporter_amount as own_amount
    from new_routes
    union all
    select *, 'import', importer_code, importer_amount
    from new_routes
),

totals as (
    select
        year,
        trader_code,
        side,
        krafty_internal.exact_sum(amount) as amount,
        krafty_internal.exact_sum(held_amount) as held_amount,
        krafty_internal.exact_sum(unobserved_amount) as unseen_amount,
        krafty_internal.exact_sum(case when own_amount > 0 then 0 else amount end) as by_partners
    from ends
    group by all
),

partnerless as (
    select
        year,
        coalesce(trader_code, country_code) as trader_code,
        side,
        krafty_internal.exact_sum(
            krafty_internal.in_figure($figure, tonnes, value_usd, head_count, other_quantity)
        ) as unspecified_amount
    from krafty_internal.unspecified_flows
    left join merges on member_code = country_code
    where item_code in (from members) and $reported_by in ('both', side || 'er')
    group by 1, 2, 3
),

silences as (
    select
        year,
        coalesce(trader_code, country_code) as trader_code,
        side,
        count(*) as n_silent_parts,
        bool_or(is_suspect) as has_suspect_part
    from krafty_internal.silent_sides
    left join merges on member_code = country_code
    where item_code in (from members) and measure = $measure
    group by 1, 2, 3
),

trader_years as (
    select
        year,
        coalesce(trader_code, country_code) as trader_code,
        count(*) * len($members::integer[]) as n_parts
    from krafty_internal.country_years
    left join merges on member_code = country_code
    where year in (select year from totals)
    group by 1, 2
),

judged as (
    select
        year,
        trader_code,
        side,
        coalesce(totals.amount, 0) as seen,
        coalesce(totals.held_amount, 0) as held,
        coalesce(unspecified_amount, 0) as unspecified,
        -- What partners alone have seen may be the very trade that the country left unspecified.
        coalesce(unseen_amount, 0) + greatest(unspecified - coalesce(by_partners, 0), 0)
            as unobserved,
        $reported_by in ('both', side || 'er') and covered.side is not null as is_covered,
        -- A group of items or countries is silent if all of it is, or the larger part by amount.
        is_covered and n_silent_parts is not null
            and (n_silent_parts >= n_parts or coalesce(unseen_amount, 0) > seen) as is_silent,
        has_suspect_part
    from (select trader_code, side from totals union select trader_code, side from partnerless)
    join trader_years using (trader_code)
    left join totals using (year, trader_code, side)
    left join partnerless using (year, trader_code, side)
    left join silences using (year, trader_code, side)
    left join (select distinct side from krafty_internal.source_sides) as covered using (side)
)

select
    year,
    trader_code as country_code,
    side,
    seen as amount,
    held as held_amount,
    unobserved as unobserved_amount,
    unspecified as unspecified_amount,
    is_covered and not is_silent as is_reporting,
    is_silent,
    is_silent and held > seen as is_carried,
    is_silent and has_suspect_part as is_suspect,
    max(case when is_reporting then year end) over (partition by trader_code, side order by year)
        as last_reported_year
from judged
order by year, country_code, side;
