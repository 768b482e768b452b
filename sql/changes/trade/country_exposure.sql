-- One row per item, analysed year and country.
create or replace view country_exposure as
with within_cluster as (
    select item_code, year, country_code, krafty_internal.exact_sum(amount) as in_cluster
    from (
        select *, unnest([exporter_code, importer_code]) as country_code
        from krafty_internal.clustered_routes
        where exporter_cluster_id = importer_cluster_id
    )
    group by all
)

select
    item_code,
    item,
    year,
    members.country_code,
    trader.iso3,
    trader.country,
    trader.region,
    cluster_id,
    cluster_name,
    krafty_internal.known_amount(sold.amount, sold.is_silent, sold.unobserved_amount) as exports,
    krafty_internal.known_amount(bought.amount, bought.is_silent, bought.unobserved_amount)
        as imports,
    unit,
    exports / world_amount as world_export_share,
    imports / world_amount as world_import_share,
    coalesce(bought.n_partners, case when imports = 0 then 0 end) as n_suppliers,
    bought.top_partner_code as top_supplier_code,
    supplier.country as top_supplier,
    bought.top_share as top_supplier_share,
    bought.concentration as supplier_concentration,
    coalesce(sold.n_partners, case when exports = 0 then 0 end) as n_buyers,
    sold.top_partner_code as top_buyer_code,
    buyer.country as top_buyer,
    sold.top_share as top_buyer_share,
    sold.concentration as buyer_concentration,
    coalesce(in_cluster, 0) / nullif(coalesce(exports, 0) + coalesce(imports, 0), 0)
        as in_cluster_share,
    coalesce(is_likely_hub, false) as is_likely_hub,
    (sold.is_carried or bought.is_carried) is true as is_carried,
    (sold.is_silent or bought.is_silent) is true as is_silent,
    coalesce(sold.unobserved_amount, 0) as unobserved_exports,
    coalesce(bought.unobserved_amount, 0) as unobserved_imports,
    nullif(concat_ws(
        ' ',
        case when sold.is_silent or bought.is_silent then krafty_internal.sentence(
            krafty_internal.missing_report(
                trader.short_name, year, sold.is_suspect or bought.is_suspect
            )
        ) end,
        krafty_internal.describe_unseen(
            sold.amount, unobserved_exports, unit, 'exports', notable_share
        ),
        krafty_internal.describe_unseen(
            bought.amount, unobserved_imports, unit, 'imports', notable_share
        )
    ), '') as silence,
    trader.short_name,
    supplier.short_name as top_supplier_short_name,
    buyer.short_name as top_buyer_short_name
from krafty_internal.fit_countries as members
cross join krafty_internal.limits
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.settled_years using (item_code, year)
join krafty_internal.item_measures using (item_code)
left join (from krafty_internal.trader_sides where side = 'export') as sold
    using (item_code, year, country_code)
left join (from krafty_internal.trader_sides where side = 'import') as bought
    using (item_code, year, country_code)
left join within_cluster using (item_code, year, country_code)
left join krafty_internal.hubs using (item_code, year, country_code)
join krafty_internal.areas as trader on trader.country_code = members.country_code
left join krafty_internal.areas as supplier on supplier.country_code = bought.top_partner_code
left join krafty_internal.areas as buyer on buyer.country_code = sold.top_partner_code;
