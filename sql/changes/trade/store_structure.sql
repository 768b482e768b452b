-- How the trade of the items in $items is spread in each year. Routes that nobody reported count at
-- their last known amounts, or a giant's silence would pass for a change of structure.
insert into krafty_internal.yearly_structure by name
with shares as (
    select
        item_code,
        year,
        side,
        amount + held_amount as traded,
        traded / sum(traded::decimal(38, 9)) over world::double as share,
        row_number() over (world order by traded desc) as place
    from krafty_internal.trader_sides
    where item_code in (select unnest($items::integer[])) and traded > 0
    window world as (partition by item_code, year, side)
),

concentration as (
    select
        item_code,
        year,
        krafty_internal.exact_sum(case side when 'export' then share ^ 2 end)
            as export_concentration,
        krafty_internal.exact_sum(case side when 'import' then share ^ 2 end)
            as import_concentration,
        krafty_internal.exact_sum(case when side = 'export' and place <= 3 then share end)
            as top_three_export_share
    from shares
    group by all
),

members as materialized (
    select item_code, year, country_code, cluster_id
    from krafty_internal.fit_countries
    where item_code in (select unnest($items::integer[]))
),

closeness as (
    select
        routes.item_code,
        routes.year,
        krafty_internal.share_of(amount + held_amount, seller.cluster_id = buyer.cluster_id)
            as in_cluster_share,
        krafty_internal.share_of(amount + held_amount, origin.region = destination.region)
            as in_region_share,
        krafty_internal.share_of(amount + held_amount, origin.continent = destination.continent)
            as in_continent_share,
        krafty_internal.exact_sum(held_amount) / krafty_internal.exact_sum(amount + held_amount)
            as carried_share
    from krafty_internal.settled_routes as routes
    join krafty_internal.areas as origin on origin.country_code = exporter_code
    join krafty_internal.areas as destination on destination.country_code = importer_code
    left join members as seller
        on seller.item_code = routes.item_code
        and seller.year = routes.year
        and seller.country_code = exporter_code
    left join members as buyer
        on buyer.item_code = routes.item_code
        and buyer.year = routes.year
        and buyer.country_code = importer_code
    where routes.item_code in (select unnest($items::integer[]))
    group by all
)

select *
from concentration
join closeness using (item_code, year)
order by item_code, year;
