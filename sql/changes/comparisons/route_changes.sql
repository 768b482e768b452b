-- One row per comparison and route, with each period's yearly mean in three ways:
--   amount      as recorded, so that routes add up to the recorded totals;
--   counted     with silent years at their held amounts, as clusters count it;
--   comparable  like for like: by one end's figures, so that a new reporter is no new trade.
-- A year without a figure is a zero only if an end that watches the route reported in it. Other
-- years are unknown. They stay out of the last two means, and a mean of none is null.
create or replace macro krafty_internal.route_changes(comparisons) as table
with reports as materialized (
    from krafty_internal.period_reports(comparisons)
),

periods as materialized (
    from krafty_internal.period_routes(comparisons)
),

asked_years as (
    select
        comparison,
        item_code,
        from_years[1] as first_year,
        to_years[-1] as last_year,
        len(from_years)::integer as from_n_years,
        len(to_years)::integer as to_n_years
    from query_table(comparisons)
),

routes as (
    select
        comparison, exporter_code, importer_code,
        coalesce(columns('^from_'), 0),
        coalesce(columns('^to_'), 0)
    from (
        select comparison, exporter_code, importer_code,
            columns(* exclude (comparison, exporter_code, importer_code, is_later)) as "from_\0"
        from periods
        where not is_later
    )
    full join (
        select comparison, exporter_code, importer_code,
            columns(* exclude (comparison, exporter_code, importer_code, is_later)) as "to_\0"
        from periods
        where is_later
    ) using (comparison, exporter_code, importer_code)
),

-- An end watches a route that it has seen, and lists throughout. One that is only held in these
-- years was seen before, by one end or the other.
watched as (
    select
        *,
        from_n_sold + to_n_sold > 0 as is_seen_by_exporter,
        from_n_bought + to_n_bought > 0 as is_seen_by_importer,
        (is_seen_by_exporter or not is_seen_by_importer) and (
            exporter_first_year between first_year + 1 and last_year
            or exporter_last_year between first_year and last_year - 1
        ) is not true as is_watched_by_exporter,
        (is_seen_by_importer or not is_seen_by_exporter) and (
            importer_first_year between first_year + 1 and last_year
            or importer_last_year between first_year and last_year - 1
        ) is not true as is_watched_by_importer
    from routes
    join asked_years using (comparison)
    left join krafty_internal.settled_spans using (item_code, exporter_code, importer_code)
),

-- The years in which an end reported, both existed, and the route has no row.
zeros as (
    select
        watched.*,
        seller.territory_code as exporter_territory_code,
        buyer.territory_code as importer_territory_code,
        seller.heir_code as exporter_heir_code,
        buyer.heir_code as importer_heir_code,
        seller.has_state_changed as has_exporter_changed,
        buyer.has_state_changed as has_importer_changed,
        is_watched_by_exporter::integer
            * greatest(least(seller.from_n_reported, buyer.from_n_on_record) - from_n_rows, 0)
            as from_n_unsold,
        is_watched_by_exporter::integer
            * greatest(least(seller.to_n_reported, buyer.to_n_on_record) - to_n_rows, 0)
            as to_n_unsold,
        is_watched_by_importer::integer
            * greatest(least(buyer.from_n_reported, seller.from_n_on_record) - from_n_rows, 0)
            as from_n_unbought,
        is_watched_by_importer::integer
            * greatest(least(buyer.to_n_reported, seller.to_n_on_record) - to_n_rows, 0)
            as to_n_unbought
    from watched
    left join (from reports where side = 'export') as seller
        on seller.comparison = watched.comparison and seller.country_code = exporter_code
    left join (from reports where side = 'import') as buyer
        on buyer.comparison = watched.comparison and buyer.country_code = importer_code
),

-- Of the ends that know both periods, the one whose figures are nearer to the recorded ones.
chosen as (
    select
        *,
        case when is_seen_by_exporter and is_watched_by_exporter
            and least(from_n_sold + from_n_unsold, to_n_sold + to_n_unsold) > 0
            then abs(from_sold - from_amount) + abs(to_sold - to_amount)
        end as exporter_error,
        case when is_seen_by_importer and is_watched_by_importer
            and least(from_n_bought + from_n_unbought, to_n_bought + to_n_unbought) > 0
            then abs(from_bought - from_amount) + abs(to_bought - to_amount)
        end as importer_error,
        case
            -- Trade among successors was domestic before.
            when exporter_territory_code = importer_territory_code then null
            when importer_error <= coalesce(exporter_error, 'infinity') then true
            when exporter_error is not null then false
        end as by_importer
    from zeros
),

known as (
    select
        *,
        case by_importer
            when true then from_n_bought + from_n_unbought
            when false then from_n_sold + from_n_unsold
        end as from_n_known,
        case by_importer
            when true then to_n_bought + to_n_unbought
            when false then to_n_sold + to_n_unsold
        end as to_n_known,
        (from_amount + from_held)
            / nullif(from_n_counted + greatest(from_n_unsold, from_n_unbought), 0) as from_counted,
        (to_amount + to_held)
            / nullif(to_n_counted + greatest(to_n_unsold, to_n_unbought), 0) as to_counted
    from chosen
)

select
    comparison,
    exporter_code,
    importer_code,
    exporter_territory_code,
    importer_territory_code,
    exporter_heir_code,
    importer_heir_code,
    has_exporter_changed,
    has_importer_changed,
    case when from_amount > 0 or from_counted = 0 then from_amount / from_n_years end
        as from_amount,
    case when to_amount > 0 or to_counted = 0 then to_amount / to_n_years end as to_amount,
    from_held / from_n_years as from_carried,
    to_held / to_n_years as to_carried,
    from_counted,
    to_counted,
    case by_importer when true then 'importer' when false then 'exporter' end as compared_by,
    case when by_importer then from_bought else from_sold end / from_n_known as from_comparable,
    case when by_importer then to_bought else to_sold end / to_n_known as to_comparable,
    -- The comparable figures' range, zeros included.
    case when by_importer then from_least_bought * (from_n_unbought = 0)::integer
        else from_least_sold * (from_n_unsold = 0)::integer
    end as from_low,
    case when by_importer then to_least_bought * (to_n_unbought = 0)::integer
        else to_least_sold * (to_n_unsold = 0)::integer
    end as to_low,
    case when by_importer then from_most_bought else from_most_sold end as from_high,
    case when by_importer then to_most_bought else to_most_sold end as to_high,
    coalesce(least(from_n_known / from_n_years, to_n_known / to_n_years), 0) as share_in_sight,
    greatest(from_carried, to_carried, greatest(from_counted, to_counted) * (1 - share_in_sight))
        as unobserved,
    krafty_internal.is_disputed(
        from_sold / greatest(from_n_sold, 1), from_bought / greatest(from_n_bought, 1)
    ) as from_is_disputed,
    krafty_internal.is_disputed(
        to_sold / greatest(to_n_sold, 1), to_bought / greatest(to_n_bought, 1)
    ) as to_is_disputed
from known;
