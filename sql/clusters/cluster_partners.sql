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
    from krafty_internal.sided_routes
    join krafty_internal.fit_countries using (item_code, year, country_code)
    where amount > 0
    group by all
),

-- Sorting a list for each cluster takes half the time of a window over all the rows.
listed as (
    select
        item_code,
        year,
        cluster_id,
        side,
        krafty_internal.exact_sum(amount) as total,
        list_sort(list(struct_pack(negated := -amount, partner_code, n_countries))) as partners
    from summed
    group by all
),

ranked as (
    select
        * exclude (partners),
        generate_subscripts(partners, 1)::integer as rank,
        unnest(partners, max_depth := 2)
    from listed
    join krafty_internal.fit_clusters using (item_code, year, cluster_id)
    join krafty_internal.item_measures using (item_code)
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
    -negated as amount,
    unit,
    amount / total as share,
    n_countries,
    short_name as partner_short_name
from ranked
join krafty_internal.areas on country_code = partner_code;
