-- One row per route of two periods, with all that a change report needs of it, since each call of a
-- compare_ macro would compare the routes anew. Tests hold the sums equal to those macros'.
--   amount      as recorded; `missing` is what is held for lack of a report
--   counted     as compare_cluster_flows adds it up, with the later year's clusters
--   comparable  like for like, as is its change, which is null for an end whose state changed
with asked as materialized (
    from krafty_internal.asked_comparison($item, $earlier, $later)
),

members as materialized (
    select country_code, to_cluster_id as cluster_id from krafty_internal.memberships('asked')
),

routes as (
    select
        *,
        from_counted + to_counted > 0 and exporter_territory_code <> importer_territory_code
            as is_counted
    from krafty_internal.route_changes('asked')
)

select
    exporter_code as exporter,
    importer_code as importer,
    case when seller.cluster_id is null then exporter_heir_code else exporter end as exporter_heir,
    case when buyer.cluster_id is null then importer_heir_code else importer end as importer_heir,
    coalesce(seller.cluster_id, sellers_heir.cluster_id) as exporter_cluster,
    coalesce(buyer.cluster_id, buyers_heir.cluster_id) as importer_cluster,
    coalesce(routes.from_amount, 0) as from_amount,
    coalesce(routes.to_amount, 0) as to_amount,
    from_carried as from_missing,
    to_carried as to_missing,
    case when is_counted then routes.from_counted else 0 end as from_counted,
    case when is_counted then routes.to_counted else 0 end as to_counted,
    coalesce(routes.from_comparable, 0) as from_comparable,
    coalesce(routes.to_comparable, 0) as to_comparable,
    case when not has_exporter_changed then routes.to_comparable - routes.from_comparable end
        as export_change,
    case when not has_importer_changed then routes.to_comparable - routes.from_comparable end
        as import_change
from routes
left join members as seller on seller.country_code = exporter_code
left join members as buyer on buyer.country_code = importer_code
left join members as sellers_heir on sellers_heir.country_code = exporter_heir_code
left join members as buyers_heir on buyers_heir.country_code = importer_heir_code
order by exporter, importer;
