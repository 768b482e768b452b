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
    from krafty_internal.clustered_sides
    group by all
),

shared as (
    select *, sum(exports::decimal(38, 9)) over (partition by item_code, year)::double as world
    from traded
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
    exports / world as world_export_share,
    imports / world as world_import_share,
    stability,
    note,
    is_mixed,
    name_fit
from krafty_internal.fit_clusters
join krafty_internal.fit_years using (item_code, year)
join sizes using (item_code, year, cluster_id)
left join shared using (item_code, year, cluster_id)
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas on country_code = typical_country_code;
