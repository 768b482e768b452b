-- One row per item, analysed year and country.
create or replace view country_exposure as
with spread as (
    select
        item_code,
        year,
        country_code,
        side,
        count(*)::integer as n_partners,
        arg_max(partner_code, (amount, -partner_code)) as top_code,
        max(amount) as top_amount,
        -- Sorted, so that the sum doesn't depend on the order of the rows.
        list_dot_product(list_sort(list(amount)), list_sort(list(amount))) as squares,
        krafty_internal.exact_sum(case when is_in_cluster then amount else 0 end) as in_cluster
    from krafty_internal.clustered_sides
    where amount > 0
    group by all
),

traders as (
    select
        item_code,
        year,
        country_code,
        bool_or(is_carried) as is_carried,
        bool_or(is_silent) as is_silent,
        bool_or(is_suspect) as is_suspect,
        coalesce(sum(in_cluster), 0) / nullif(sum(amount), 0) as in_cluster_share,
        first(figures) filter (side = 'export') as sold,
        first(figures) filter (side = 'import') as bought
    from (
        select
            *,
            {
                'amount': amount,
                'is_unknown': amount = 0 and (is_silent or unobserved_amount > 0),
                'unobserved': unobserved_amount,
                'is_short': unobserved_amount > notable_share * (amount + unobserved_amount),
                'n_partners': n_partners,
                'top_code': top_code,
                'top_share': top_amount / amount,
                'concentration': squares / amount ^ 2
            } as figures
        from krafty_internal.trader_sides
        left join spread using (item_code, year, country_code, side)
        cross join krafty_internal.limits
    )
    group by all
)

select
    item_code,
    item,
    year,
    traders.country_code,
    trader.iso3,
    trader.country,
    trader.region,
    cluster_id,
    cluster_name,
    case when sold.is_unknown then null else coalesce(sold.amount, 0) end as exports,
    case when bought.is_unknown then null else coalesce(bought.amount, 0) end as imports,
    unit,
    exports / world_amount as world_export_share,
    imports / world_amount as world_import_share,
    coalesce(bought.n_partners, case when imports = 0 then 0 end) as n_suppliers,
    bought.top_code as top_supplier_code,
    supplier.country as top_supplier,
    bought.top_share as top_supplier_share,
    bought.concentration as supplier_concentration,
    coalesce(sold.n_partners, case when exports = 0 then 0 end) as n_buyers,
    sold.top_code as top_buyer_code,
    buyer.country as top_buyer,
    sold.top_share as top_buyer_share,
    sold.concentration as buyer_concentration,
    in_cluster_share,
    coalesce(is_likely_hub, false) as is_likely_hub,
    traders.is_carried,
    is_silent,
    coalesce(sold.unobserved, 0) as unobserved_exports,
    coalesce(bought.unobserved, 0) as unobserved_imports,
    nullif(concat_ws(
        ' ',
        case when is_silent then
            krafty_internal.sentence(krafty_internal.lapse(trader.short_name, year, is_suspect))
        end,
        case when sold.is_short then
            'About ' || krafty_internal.quantity(sold.unobserved, unit)
                || ' of exports are unseen.'
        end,
        case when bought.is_short then
            'About ' || krafty_internal.quantity(bought.unobserved, unit)
                || ' of imports are unseen.'
        end
    ), '') as silence,
    trader.short_name,
    supplier.short_name as top_supplier_short_name,
    buyer.short_name as top_buyer_short_name
from traders
join krafty_internal.fit_countries using (item_code, year, country_code)
left join krafty_internal.hubs using (item_code, year, country_code)
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.settled_years using (item_code, year)
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as trader on trader.country_code = traders.country_code
left join krafty_internal.areas as supplier on supplier.country_code = bought.top_code
left join krafty_internal.areas as buyer on buyer.country_code = sold.top_code;
