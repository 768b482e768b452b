-- One row per item, year and cluster.
create or replace view clusters as
with sizes as (
    select
        item_code,
        year,
        cluster_id,
        count(*)::integer as n_countries,
        avg(fits_name::integer) as name_fit
    from krafty_internal.fit_countries
    group by all
),

traded as (
    select
        item_code,
        year,
        cluster_id,
        krafty_internal.exact_sum(case side when 'export' then amount else 0 end) as exports,
        krafty_internal.exact_sum(case side when 'import' then amount else 0 end) as imports
    from krafty_internal.trader_sides
    join krafty_internal.fit_countries using (item_code, year, country_code)
    where amount > 0
    group by all
)

select
    item_code,
    item,
    year,
    cluster_id,
    cluster_name,
    n_countries,
    typical_country_code,
    country as typical_country,
    exports,
    imports,
    unit,
    exports / world_amount as world_export_share,
    imports / world_amount as world_import_share,
    stability,
    note,
    is_mixed,
    name_fit
from krafty_internal.fit_clusters
join krafty_internal.fit_years using (item_code, year)
join sizes using (item_code, year, cluster_id)
left join traded using (item_code, year, cluster_id)
left join krafty_internal.settled_years using (item_code, year)
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas on country_code = typical_country_code;
