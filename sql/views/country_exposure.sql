-- One row per item, analysed year and country.
create or replace view country_exposure as
with partnered as (
    select
        *,
        sum(amount::decimal(38, 9)) over (partition by item_code, year, country_code, side)::double
            as total
    from krafty_internal.clustered_sides
),

traders as (
    select
        item_code,
        year,
        country_code,
        cluster_id,
        coalesce(max(total) filter (side = 'export'), 0) as exports,
        coalesce(max(total) filter (side = 'import'), 0) as imports,
        count(*) filter (side = 'import')::integer as n_suppliers,
        arg_min(partner_code, (-amount, partner_code)) filter (side = 'import')
            as top_supplier_code,
        max(amount / total) filter (side = 'import') as top_supplier_share,
        krafty_internal.exact_sum(case side when 'import' then (amount / total) ^ 2 end)
            as supplier_concentration,
        count(*) filter (side = 'export')::integer as n_buyers,
        arg_min(partner_code, (-amount, partner_code)) filter (side = 'export') as top_buyer_code,
        max(amount / total) filter (side = 'export') as top_buyer_share,
        krafty_internal.exact_sum(case side when 'export' then (amount / total) ^ 2 end)
            as buyer_concentration,
        krafty_internal.exact_sum(case when is_in_cluster then amount else 0 end) as in_cluster
    from partnered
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
    krafty_internal.is_likely_hub(exports, imports, world) as is_likely_hub
from shared
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as trader on trader.country_code = shared.country_code
left join krafty_internal.areas as supplier on supplier.country_code = top_supplier_code
left join krafty_internal.areas as buyer on buyer.country_code = top_buyer_code;
