-- One row per item, analysed year and country.
create or replace view country_exposure as
with partnered as (
    select
        item_code,
        year,
        country_code,
        cluster_id,
        partner_code,
        is_in_cluster,
        coalesce(max(amount) filter (side = 'export'), 0) as sold,
        coalesce(max(amount) filter (side = 'import'), 0) as bought
    from krafty_internal.clustered_sides
    group by all
),

totalled as (
    select
        *,
        sum(sold::decimal(38, 9)) over trader::double as exports,
        sum(bought::decimal(38, 9)) over trader::double as imports,
        sold / nullif(exports, 0) as buyer_share,
        bought / nullif(imports, 0) as supplier_share
    from partnered
    window trader as (partition by item_code, year, country_code)
),

traders as (
    select
        item_code,
        year,
        country_code,
        cluster_id,
        exports,
        imports,
        count(*) filter (bought > 0)::integer as n_suppliers,
        arg_min(partner_code, (-bought, partner_code)) filter (bought > 0) as top_supplier_code,
        max(supplier_share) as top_supplier_share,
        krafty_internal.exact_sum(supplier_share ^ 2) as supplier_concentration,
        count(*) filter (sold > 0)::integer as n_buyers,
        arg_min(partner_code, (-sold, partner_code)) filter (sold > 0) as top_buyer_code,
        max(buyer_share) as top_buyer_share,
        krafty_internal.exact_sum(buyer_share ^ 2) as buyer_concentration,
        krafty_internal.exact_sum(case when is_in_cluster then sold + bought else 0 end)
            as in_cluster,
        krafty_internal.exact_sum(least(sold, bought)) as two_way
    from totalled
    group by all
),

shared as (
    select *, sum(exports::decimal(38, 9)) over (partition by item_code, year)::double as world
    from traders
)

select
    item_code,
    item,
    year,
    shared.country_code,
    trader.iso3,
    trader.country,
    trader.region,
    cluster_id,
    cluster_name,
    exports,
    imports,
    unit,
    exports / world as world_export_share,
    imports / world as world_import_share,
    n_suppliers,
    top_supplier_code,
    supplier.country as top_supplier,
    top_supplier_share,
    supplier_concentration,
    n_buyers,
    top_buyer_code,
    buyer.country as top_buyer,
    top_buyer_share,
    buyer_concentration,
    in_cluster / (exports + imports) as in_cluster_share,
    krafty_internal.is_likely_hub(shared.country_code, exports, imports, two_way, world)
        as is_likely_hub
from shared
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as trader on trader.country_code = shared.country_code
left join krafty_internal.areas as supplier on supplier.country_code = top_supplier_code
left join krafty_internal.areas as buyer on buyer.country_code = top_buyer_code;
