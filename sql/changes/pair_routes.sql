-- One row per pair of years and route with trade in either, with each side's figures and the
-- side, if any, whose figures can be compared between the two years:
--   * a route seen in both years needs one side with a figure in both, the importer for choice;
--   * a route seen in one year began or ended only if a side that saw it reported in the other.
-- Routes between the same two territories are judged together.
-- `territories` names a relation like pair_territories' result.
create or replace macro krafty_internal.pair_routes(for_item, year_pairs, territories) as table
with pair_years as (
    select
        pair[1]::integer as from_year,
        pair[2]::integer as to_year,
        unnest(list_distinct(pair))::integer as year
    from unnest(year_pairs) as listed (pair)
),

figures as (
    select
        from_year,
        to_year,
        exporter_code,
        importer_code,
        coalesce(max(exporter_amount) filter (year = from_year), 0) as from_by_exporter,
        coalesce(max(importer_amount) filter (year = from_year), 0) as from_by_importer,
        coalesce(max(exporter_amount) filter (year = to_year), 0) as to_by_exporter,
        coalesce(max(importer_amount) filter (year = to_year), 0) as to_by_importer
    from krafty_internal.routes
    join pair_years using (year)
    where item_code = for_item
    group by all
),

placed as (
    select
        figures.*,
        origin.territory_code as exporter_territory_code,
        destination.territory_code as importer_territory_code,
        origin.is_successor or origin.has_ended or destination.is_successor or destination.has_ended
            as has_state_changed,
        origin.from_reported_exports and origin.to_reported_exports as has_exporter_reported,
        destination.from_reported_imports and destination.to_reported_imports
            as has_importer_reported
    from figures
    join query_table(territories) as origin
        on origin.from_year = figures.from_year
        and origin.to_year = figures.to_year
        and origin.country_code = exporter_code
    join query_table(territories) as destination
        on destination.from_year = figures.from_year
        and destination.to_year = figures.to_year
        and destination.country_code = importer_code
),

seen as (
    select
        *,
        bool_or(from_by_exporter > 0) over same_territories as is_from_seen_by_exporter,
        bool_or(from_by_importer > 0) over same_territories as is_from_seen_by_importer,
        bool_or(to_by_exporter > 0) over same_territories as is_to_seen_by_exporter,
        bool_or(to_by_importer > 0) over same_territories as is_to_seen_by_importer
    from placed
    window same_territories as (
        partition by from_year, to_year, exporter_territory_code, importer_territory_code
    )
),

based as (
    select
        *,
        case
            -- Trade among successors was domestic before.
            when exporter_territory_code = importer_territory_code then null
            when is_from_seen_by_importer and is_to_seen_by_importer then 'importer'
            when is_from_seen_by_exporter and is_to_seen_by_exporter then 'exporter'
            when (is_from_seen_by_exporter or is_from_seen_by_importer)
                and (is_to_seen_by_exporter or is_to_seen_by_importer) then null
            when has_importer_reported and (is_from_seen_by_importer or is_to_seen_by_importer)
                then 'importer'
            when has_exporter_reported and (is_from_seen_by_exporter or is_to_seen_by_exporter)
                then 'exporter'
        end as compared_by
    from seen
)

select
    from_year,
    to_year,
    exporter_code,
    importer_code,
    exporter_territory_code,
    importer_territory_code,
    has_state_changed,
    from_by_exporter,
    from_by_importer,
    to_by_exporter,
    to_by_importer,
    krafty_internal.reconcile(from_by_exporter, from_by_importer) as from_amount,
    krafty_internal.reconcile(to_by_exporter, to_by_importer) as to_amount,
    compared_by,
    case compared_by when 'importer' then from_by_importer when 'exporter' then from_by_exporter end
        as from_comparable,
    case compared_by when 'importer' then to_by_importer when 'exporter' then to_by_exporter end
        as to_comparable
from based;
