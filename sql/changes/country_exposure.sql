-- One row per item, analysed year and country.
create or replace view country_exposure as
with partnered as (
    select
        *,
        case side when 'export' then amount else 0 end as sold,
        case side when 'import' then amount else 0 end as bought
    from krafty_internal.clustered_sides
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
        krafty_internal.exact_sum(case when is_in_cluster then amount else 0 end) as in_cluster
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
    -- By its trade alone a hub looks like a grower that also buys, such as Brazil in wheat. So this
    -- asks for a known entrepot whose imports could supply half of its exports: Belgium-Luxembourg,
    -- Djibouti, Hong Kong, Macao, the Netherlands, Panama, Singapore, the UAE or Belgium.
    shared.country_code in (15, 72, 96, 128, 150, 166, 200, 225, 255)
        and exports >= 0.001 * world
        and exports between 0.1 * imports and 2 * imports as is_likely_hub
from shared
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as trader on trader.country_code = shared.country_code
left join krafty_internal.areas as supplier on supplier.country_code = top_supplier_code
left join krafty_internal.areas as buyer on buyer.country_code = top_buyer_code;
