-- One row per route of two years or periods, with the later year's cluster of each end: what
-- compare_cluster_flows adds up. A silent route counts at its held amount, of which `carried` says
-- how much, and one that is unknown in either period is left out of both. A state that ended goes
-- with its heir. A country that no longer trades has no cluster.
create or replace macro krafty_internal.cluster_routes(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_comparison(for_item, year_a, year_b)
),

members as materialized (
    select country_code, to_cluster_id, to_cluster_name
    from krafty_internal.memberships('asked')
    join asked using (comparison)
    join krafty_internal.later_clusters using (item_code, to_year, to_cluster_id)
)

select
    item_code,
    item,
    from_year,
    to_year,
    unit,
    exporter_code,
    importer_code,
    coalesce(seller.to_cluster_id, sellers_heir.to_cluster_id) as exporter_cluster_id,
    coalesce(seller.to_cluster_name, sellers_heir.to_cluster_name, 'Former traders')
        as exporter_cluster_name,
    coalesce(buyer.to_cluster_id, buyers_heir.to_cluster_id) as importer_cluster_id,
    coalesce(buyer.to_cluster_name, buyers_heir.to_cluster_name, 'Former traders')
        as importer_cluster_name,
    from_counted,
    to_counted,
    from_carried,
    to_carried,
    nullif(sum(from_counted::decimal(38, 9)) over (), 0)::double as from_world,
    nullif(sum(to_counted::decimal(38, 9)) over (), 0)::double as to_world
from krafty_internal.route_changes('asked')
join asked using (comparison)
join krafty_internal.item_measures using (item_code)
left join members as seller on seller.country_code = exporter_code
left join members as buyer on buyer.country_code = importer_code
left join members as sellers_heir on sellers_heir.country_code = exporter_heir_code
left join members as buyers_heir on buyers_heir.country_code = importer_heir_code
where from_counted + to_counted > 0 and exporter_territory_code <> importer_territory_code;
