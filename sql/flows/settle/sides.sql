-- The rows of trader_sides for new_routes, the result of routes.sql with the same parameters.
with ends as (
    select
        *, 'export' as side, exporter_code as country_code, importer_code as partner_code,
        exporter_amount as own_amount
    from new_routes
    union all
    select *, 'import', importer_code, exporter_code, importer_amount
    from new_routes
),

totals as (
    select
        year,
        country_code,
        side,
        krafty_internal.exact_sum(amount) as amount,
        krafty_internal.exact_sum(held_amount) as held_amount,
        krafty_internal.exact_sum(unobserved_amount) as unseen_amount,
        krafty_internal.exact_sum(case when own_amount is null then amount end) as seen_by_partners,
        count(own_amount) as n_named,
        -- Sorted, so that the sum of their squares doesn't depend on the order of the rows.
        list_sort(list(amount + held_amount) filter (amount + held_amount > 0)) as amounts,
        arg_max(partner_code, (amount + held_amount, -partner_code)) as top_partner_code
    from ends
    group by all
),

-- Nobody starts with many partners at once: until then it reported the item under another code.
first_reports as (
    select country_code, side, min(year) as first_reported_year
    from totals
    cross join krafty_internal.limits
    cross join krafty_internal.current_source
    where lists_reports and n_named > 0
    group by all
    having arg_min(n_named, year) >= min(min_partners)
),

partnerless as (
    select
        year,
        krafty_internal.trader(country_code, $merged_members, $merged_codes) as country_code,
        side,
        krafty_internal.exact_sum(
            krafty_internal.in_figure($figure, tonnes, value_usd, head_count, other_quantity)
        ) as amount
    from krafty_internal.unspecified_flows
    where item_code in $members::integer[]
        and $reported_by in ('both', side || 'er')
    group by 1, 2, 3
),

silences as (
    select
        year,
        krafty_internal.trader(country_code, $merged_members, $merged_codes) as country_code,
        side,
        count(distinct (item_code, country_code)) as n_parts,
        min(last_reported_year) as last_reported_year,
        bool_or(is_suspect) as is_suspect
    from krafty_internal.silent_sides($members::integer[], $measure)
    group by 1, 2, 3
),

trader_years as (
    select
        year,
        krafty_internal.trader(country_code, $merged_members, $merged_codes) as country_code,
        count(*) * len($members::integer[]) as n_parts,
        bool_and(lists_reports and year < coalesce(first_year, year)) as is_before_its_time
    from krafty_internal.country_years
    join krafty_internal.areas using (country_code)
    cross join krafty_internal.current_source
    semi join totals using (year)
    group by 1, 2
),

judged as (
    select
        year,
        country_code,
        side,
        coalesce(totals.amount, 0) as seen,
        coalesce(totals.held_amount, 0) as held,
        coalesce(unseen_amount, 0) as unseen,
        coalesce(partnerless.amount, 0) as unspecified,
        coalesce(seen_by_partners, 0) as seen_by_partners,
        $reported_by in ('both', side || 'er') and covered.side is not null as is_covered,
        -- A group of items or countries is silent if all of it is, or the larger part by amount.
        case
            when is_covered then silences.n_parts is not null
                and (silences.n_parts >= trader_years.n_parts or unseen > seen)
            -- Partners name the states that came before it, as with Germany until 1990.
            else is_before_its_time
        end as is_silent,
        silences.is_suspect,
        silences.last_reported_year,
        amounts,
        top_partner_code
    from (select country_code, side from totals union select country_code, side from partnerless)
    join trader_years using (country_code)
    left join totals using (year, country_code, side)
    left join partnerless using (year, country_code, side)
    left join silences using (year, country_code, side)
    left join (select distinct side from krafty_internal.source_sides) as covered using (side)
)

select
    year,
    country_code,
    side,
    seen as amount,
    held as held_amount,
    -- What partners alone have seen may be the very trade that the country left unspecified.
    held + greatest(unspecified - seen_by_partners, 0) as unobserved_amount,
    unspecified as unspecified_amount,
    is_covered and not is_silent and year >= coalesce(first_reported_year, year) as is_reporting,
    is_silent,
    is_silent and held > seen as is_carried,
    is_silent and is_suspect is true as is_suspect,
    case when is_silent then last_reported_year when is_covered then year end as last_reported_year,
    len(amounts)::integer as n_partners,
    case when seen + held > 0 then top_partner_code end as top_partner_code,
    amounts[-1] / (seen + held) as top_share,
    list_dot_product(amounts, amounts) / (seen + held) ^ 2 as concentration
from judged
left join first_reports using (country_code, side)
order by year, country_code, side;
