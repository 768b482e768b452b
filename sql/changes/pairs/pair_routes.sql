-- One row per comparison and route, with its yearly amounts as published and like for like.
-- Like for like, it is compared on one side's figures, so that a change of reporter is no change of
-- trade. That side must have seen the route when there was one, and else have reported.
create or replace macro krafty_internal.pair_routes(pairs) as table
with successions as materialized (
    from krafty_internal.pair_successions(pairs)
),

reports as materialized (
    select pair, country_code, side, from_n_reported, to_n_reported, has_begun
    from krafty_internal.pair_reports(pairs)
),

watched as (
    select
        figures.*,
        coalesce(origin.territory_code, exporter_code) as exporter_territory_code,
        coalesce(destination.territory_code, importer_code) as importer_territory_code,
        coalesce(origin.territory_code, destination.territory_code) is not null
            as has_state_changed,
        -- The years in which each end would have reported the route, had there been one.
        seller.has_begun and buyer.has_begun and not from_has_gap as from_is_open,
        (is_seen_by_exporter and from_is_open)::integer * seller.from_n_reported as from_n_sold,
        (is_seen_by_importer and from_is_open)::integer * buyer.from_n_reported as from_n_bought,
        (is_seen_by_exporter and not to_has_gap)::integer * seller.to_n_reported as to_n_sold,
        (is_seen_by_importer and not to_has_gap)::integer * buyer.to_n_reported as to_n_bought
    from krafty_internal.pair_figures(pairs) as figures
    left join successions as origin
        on origin.pair = figures.pair and origin.country_code = exporter_code
    left join successions as destination
        on destination.pair = figures.pair and destination.country_code = importer_code
    left join (from reports where side = 'export') as seller
        on seller.pair = figures.pair
        and seller.country_code = coalesce(origin.territory_code, exporter_code)
    left join (from reports where side = 'import') as buyer
        on buyer.pair = figures.pair
        and buyer.country_code = coalesce(destination.territory_code, importer_code)
),

means as (
    select
        *,
        krafty_internal.yearly_mean(from_settled, greatest(from_n_sold, from_n_bought))
            as from_amount,
        krafty_internal.yearly_mean(to_settled, greatest(to_n_sold, to_n_bought)) as to_amount,
        krafty_internal.yearly_mean(from_exported, from_n_sold) as from_by_exporter,
        krafty_internal.yearly_mean(to_exported, to_n_sold) as to_by_exporter,
        krafty_internal.yearly_mean(from_imported, from_n_bought) as from_by_importer,
        krafty_internal.yearly_mean(to_imported, to_n_bought) as to_by_importer
    from watched
),

-- How far each side's figures lie from the settled ones; null if they can't be compared.
weighed as (
    select
        *,
        case when (from_by_exporter > 0) = (from_amount > 0)
            and (to_by_exporter > 0) = (to_amount > 0)
            then abs(from_by_exporter - from_amount) + abs(to_by_exporter - to_amount)
        end as exporter_error,
        case when (from_by_importer > 0) = (from_amount > 0)
            and (to_by_importer > 0) = (to_amount > 0)
            then abs(from_by_importer - from_amount) + abs(to_by_importer - to_amount)
        end as importer_error
    from means
)

select
    pair,
    exporter_code,
    importer_code,
    exporter_territory_code,
    importer_territory_code,
    has_state_changed,
    from_amount,
    to_amount,
    from_unseen,
    to_unseen,
    krafty_internal.is_disputed(coalesce(from_by_exporter, 0), coalesce(from_by_importer, 0))
        as from_is_disputed,
    krafty_internal.is_disputed(coalesce(to_by_exporter, 0), coalesce(to_by_importer, 0))
        as to_is_disputed,
    case
        -- Trade among successors was domestic before.
        when exporter_territory_code = importer_territory_code then null
        when importer_error <= coalesce(exporter_error, importer_error) then 'importer'
        when exporter_error is not null then 'exporter'
    end as compared_by,
    case compared_by when 'importer' then from_by_importer when 'exporter' then from_by_exporter end
        as from_comparable,
    case compared_by when 'importer' then to_by_importer when 'exporter' then to_by_exporter end
        as to_comparable,
    greatest(
        from_unseen,
        to_unseen,
        case when compared_by is null then greatest(from_amount, to_amount) end
    ) as unobserved,
    -- The part of its published change that isn't there like for like.
    coalesce(abs(to_amount - from_amount - to_comparable + from_comparable), 0) as artefact
from weighed;
