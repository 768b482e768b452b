-- One row: a country's latest cluster for an item, its largest peers and its main partners.
with latest as (
    select *
    from cluster_assignments
    where item_code = $item and country_code = $country
    order by year desc
    limit 1
),

peers as (
    select list(short_name order by exports + imports desc, short_name) as peers
    from country_exposure
    join krafty_internal.areas using (country_code)
    semi join latest using (year, cluster_id)
    where item_code = $item and country_code <> $country
),

sides as (
    select
        side,
        sum(amount) as total,
        any_value(unit) as unit,
        list((short_name, share) order by amount desc, partner) as partners
    from krafty_internal.partner_shares as shares
    join krafty_internal.areas on areas.country_code = partner_code
    semi join latest using (year)
    where item_code = $item and shares.country_code = $country
    group by side
)

select
    country,
    year,
    is_provisional,
    cluster_id,
    cluster_name,
    confidence,
    coalesce(peers, []) as peers,
    (select list((side, total, unit, partners) order by side) from sides) as sides
from latest, peers;
