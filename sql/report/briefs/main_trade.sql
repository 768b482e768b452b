-- One row per country, year, side and item that is worth its brief, the largest first.
-- Years other than $year have only the $most largest of each side, or the page would be too large.
with sides as (
    select
        sides.*,
        unit,
        world_amount,
        amount + sides.unobserved_amount as whole,
        sum(whole) over (partition by country_code, year, unit) as own_trade
    from krafty_internal.trader_sides as sides
    join krafty_internal.settled_years using (item_code, year)
    join krafty_internal.item_measures using (item_code)
    semi join krafty_internal.fit_years using (item_code, year)
    where amount + held_amount > 0
        and ($country::integer is null or country_code = $country)
        and ($items::integer[] is null or list_contains($items, item_code))
    qualify not krafty_internal.is_trivial(whole, own_trade, world_amount)
),

largest as (
    select
        *,
        row_number() over (
            partition by country_code, year, side order by unit <> 't', unit, whole desc, item_code
        ) as place
    from sides
    qualify year = $year or place <= $most
)

select
    country_code as country,
    year,
    side,
    item_code,
    round(amount, 3) as amount,
    round(unobserved_amount, 3) as missing,
    krafty_internal.is_short(amount, unobserved_amount) as is_short,
    round(nullif(amount, 0) / world_amount, 6) as world_share,
    top_partner_code as partner,
    round(top_share, 5) as partner_share,
    cluster_name as cluster
from largest
left join krafty_internal.fit_countries using (item_code, year, country_code)
left join krafty_internal.fit_clusters using (item_code, year, cluster_id)
order by country, side, year, place;
