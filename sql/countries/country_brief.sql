-- One row per country, side and analysed item that it trades in the year, the largest first.
create or replace macro country_brief(for_country, in_year := null) as table
with chosen as materialized (
    from krafty_internal.named_countries(for_country), krafty_internal.brief_year(in_year)
),

recent as materialized (
    select
        sides.*,
        brief_year,
        unobserved_amount / nullif(amount + unobserved_amount, 0) as unobserved_share,
        amount > 0 and unobserved_share <= limits.most_unobserved_for_trend as is_known
    from krafty_internal.trader_sides as sides
    join (
        select
            country_code,
            year as brief_year,
            unnest(generate_series(year - trend_years, year))::integer as year
        from chosen, krafty_internal.limits
    ) using (country_code, year)
    cross join krafty_internal.limits
),

trends as (
    select
        item_code,
        country_code,
        side,
        min(year) as trend_since,
        arg_max(amount, year) / arg_min(amount, year) - 1 as trend
    from recent
    where is_known
    group by all
    having count(*) > 1 and bool_or(year = brief_year)
),

-- Held routes count, so that a silent supplier isn't forgotten.
shares as (
    select
        item_code,
        country_code,
        side,
        short_name,
        held_amount,
        (amount + held_amount) / sum((amount + held_amount)::decimal(38, 9))
            over (partition by item_code, country_code, side)::double as share,
        short_name || ' ' || krafty_internal.percent(share)
            || case when amount = 0 then ' (last known)' else '' end as in_words,
        partner_code
    from (from krafty_internal.sided_routes semi join chosen using (country_code, year)) as routes
    join (select country_code as partner_code, short_name from krafty_internal.areas)
        using (partner_code)
    where amount + held_amount > 0
),

partners as (
    select
        item_code,
        country_code,
        side,
        array_to_string(
            (list(in_words order by share desc, partner_code)
                filter (share >= least_named_share))[:3],
            ', '
        ) as main_partners,
        arg_min(short_name, (-held_amount, short_name)) filter (held_amount > 0)
            as top_unobserved_partner
    from shares
    cross join krafty_internal.limits
    group by item_code, country_code, side
)

select
    country_code,
    iso3,
    country,
    short_name,
    year,
    side,
    row_number() over (
        partition by country_code, side
        order by unit <> 't', unit, amount + recent.unobserved_amount desc, item_code
    )::integer as rank,
    item_code,
    catalogue.item,
    nullif(amount, 0) as amount,
    unit,
    nullif(amount, 0) / world_amount as world_share,
    trend,
    trend_since,
    n_partners,
    main_partners,
    concentration,
    cluster_id,
    cluster_name,
    confidence,
    is_silent,
    last_reported_year,
    recent.unobserved_amount,
    unobserved_share,
    top_unobserved_partner,
    is_provisional
from recent
join krafty_internal.settled_years using (item_code, year)
join krafty_internal.settled_items using (item_code)
join krafty_internal.catalogue using (item_code)
join krafty_internal.areas using (country_code)
left join trends using (item_code, country_code, side)
left join partners using (item_code, country_code, side)
left join krafty_internal.fit_countries using (item_code, year, country_code)
left join krafty_internal.fit_clusters using (item_code, year, cluster_id)
where year = brief_year and amount + recent.unobserved_amount > 0
order by country, side desc, rank;
