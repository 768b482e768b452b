-- One row per item, year, cluster, side and partner.
create or replace view cluster_partners as
with summed as (
    select
        item_code,
        year,
        cluster_id,
        side,
        partner_code,
        krafty_internal.exact_sum(amount) as amount,
        count(*)::integer as n_countries
    from krafty_internal.clustered_sides
    group by all
),

ranked as (
    select
        *,
        amount / sum(amount::decimal(38, 9)) over cluster_side::double as share,
        row_number() over (cluster_side order by amount desc, partner_code)::integer as rank
    from summed
    window cluster_side as (partition by item_code, year, cluster_id, side)
)

select
    item_code,
    item,
    year,
    cluster_id,
    cluster_name,
    side,
    rank,
    partner_code,
    country as partner,
    amount,
    unit,
    share,
    n_countries,
    short_name as partner_short_name
from ranked
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas on country_code = partner_code;
