-- One row per comparison and route, with each period's yearly mean in three ways:
--   amount      as recorded, so that routes add up to the recorded totals;
--   counted     with silent years at their held amounts, as clusters count it;
--   comparable  like for like: by one end's figures, so that a new reporter is no new trade.
-- A year without a figure is a zero only if an end that has seen the route would have reported it.
-- Other years are unknown. They stay out of the last two means, and a mean of none is null.
create or replace macro krafty_internal.route_changes(comparisons) as table
with states as materialized (
    from krafty_internal.territories(comparisons)
),

reports as materialized (
    from krafty_internal.period_reports(comparisons)
),

yearly as (
    select
        *,
        nullif(amount + held_amount, 0) as counted,
        -- A suspect figure gives way to the believed one, and the lesser part of a group's route
        -- that nobody saw stays at its last known amount.
        case when amount > unobserved_amount and exporter_amount > 0 then
            case when is_suspect then amount else exporter_amount end + unobserved_amount
        end as sold,
        case when amount > unobserved_amount and importer_amount > 0 then
            case when is_suspect then amount else importer_amount end + unobserved_amount
        end as bought
    from krafty_internal.settled_routes
    join krafty_internal.compared_years(comparisons) using (item_code, year)
    where coalesce(
        list_contains(only_codes, exporter_code) or list_contains(only_codes, importer_code), true
    )
),

tallies as (
    select
        comparison,
        exporter_code,
        importer_code,
        sum((not is_later)::integer)::integer as from_n_rows,
        sum(is_later::integer)::integer as to_n_rows,
        krafty_internal.exact_sum(case when is_later then 0 else amount end) as from_total,
        krafty_internal.exact_sum(case when is_later then amount else 0 end) as to_total,
        krafty_internal.exact_sum(case when is_later then 0 else held_amount end) as from_held,
        krafty_internal.exact_sum(case when is_later then held_amount else 0 end) as to_held,
        count(case when not is_later then counted end) as from_n_counted,
        count(case when is_later then counted end) as to_n_counted,
        krafty_internal.tally(case when not is_later then sold end) as from_sold,
        krafty_internal.tally(case when is_later then sold end) as to_sold,
        krafty_internal.tally(case when not is_later then bought end) as from_bought,
        krafty_internal.tally(case when is_later then bought end) as to_bought
    from yearly
    group by all
),

ends as (
    select
        tallies.*,
        len(from_years) as from_n_years,
        len(to_years) as to_n_years,
        coalesce(origin.territory_code, exporter_code) as exporter_territory_code,
        coalesce(destination.territory_code, importer_code) as importer_territory_code,
        coalesce(origin.heir_code, exporter_code) as exporter_heir_code,
        coalesce(destination.heir_code, importer_code) as importer_heir_code,
        origin.territory_code is not null as has_exporter_changed,
        destination.territory_code is not null as has_importer_changed,
        from_sold['n_years'] + to_sold['n_years'] > 0 as is_seen_by_exporter,
        from_bought['n_years'] + to_bought['n_years'] > 0 as is_seen_by_importer,
        -- An end watches a route that it has seen and lists throughout. One that is only held in
        -- these years was seen before, by one end or the other.
        (is_seen_by_exporter or not is_seen_by_importer) and (
            from_years[1] < exporter_first_year and to_years[-1] >= exporter_first_year
            or from_years[1] <= exporter_last_year and to_years[-1] > exporter_last_year
        ) is not true as is_watched_by_exporter,
        (is_seen_by_importer or not is_seen_by_exporter) and (
            from_years[1] < importer_first_year and to_years[-1] >= importer_first_year
            or from_years[1] <= importer_last_year and to_years[-1] > importer_last_year
        ) is not true as is_watched_by_importer
    from tallies
    join query_table(comparisons) using (comparison)
    left join krafty_internal.partner_spans using (exporter_code, importer_code)
    left join states as origin
        on origin.comparison = tallies.comparison and origin.country_code = exporter_code
    left join states as destination
        on destination.comparison = tallies.comparison and destination.country_code = importer_code
),

-- The years in which each end reported, both existed, and the route has no row.
zeros as (
    select
        ends.*,
        is_watched_by_exporter::integer * greatest(
            least(seller.from_n_reported, buyer.from_n_on_record) - from_n_rows, 0
        ) as from_n_unsold,
        is_watched_by_exporter::integer * greatest(
            least(seller.to_n_reported, buyer.to_n_on_record) - to_n_rows, 0
        ) as to_n_unsold,
        is_watched_by_importer::integer * greatest(
            least(buyer.from_n_reported, seller.from_n_on_record) - from_n_rows, 0
        ) as from_n_unbought,
        is_watched_by_importer::integer * greatest(
            least(buyer.to_n_reported, seller.to_n_on_record) - to_n_rows, 0
        ) as to_n_unbought
    from ends
    left join (from reports where side = 'export') as seller
        on seller.comparison = ends.comparison and seller.country_code = exporter_territory_code
    left join (from reports where side = 'import') as buyer
        on buyer.comparison = ends.comparison and buyer.country_code = importer_territory_code
),

-- Of the ends that know both periods, the one whose figures are nearer to the recorded ones.
chosen as (
    select
        *,
        case when is_seen_by_exporter and is_watched_by_exporter
            and least(from_sold['n_years'] + from_n_unsold, to_sold['n_years'] + to_n_unsold) > 0
            then abs(from_sold['total'] - from_total) + abs(to_sold['total'] - to_total)
        end as exporter_error,
        case when is_seen_by_importer and is_watched_by_importer
            and least(from_bought['n_years'] + from_n_unbought, to_bought['n_years'] + to_n_unbought)
                > 0
            then abs(from_bought['total'] - from_total) + abs(to_bought['total'] - to_total)
        end as importer_error,
        case
            -- Trade among successors was domestic before.
            when exporter_territory_code = importer_territory_code then null
            when importer_error <= coalesce(exporter_error, 'infinity') then 'importer'
            when exporter_error is not null then 'exporter'
        end as compared_by
    from zeros
),

figures as (
    select
        *,
        case compared_by when 'importer' then from_bought when 'exporter' then from_sold end as was,
        case compared_by when 'importer' then to_bought when 'exporter' then to_sold end as now,
        case compared_by when 'importer' then from_n_unbought else from_n_unsold end
            as from_n_zeros,
        case compared_by when 'importer' then to_n_unbought else to_n_unsold end as to_n_zeros,
        coalesce(least(
            (was['n_years'] + from_n_zeros) / from_n_years,
            (now['n_years'] + to_n_zeros) / to_n_years
        ), 0) as share_in_sight,
        (from_total + from_held)
            / nullif(from_n_counted + greatest(from_n_unsold, from_n_unbought), 0) as from_counted,
        (to_total + to_held)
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
    case when from_total > 0 or from_counted = 0 then from_total / from_n_years end as from_amount,
    case when to_total > 0 or to_counted = 0 then to_total / to_n_years end as to_amount,
    from_held / from_n_years as from_carried,
    to_held / to_n_years as to_carried,
    from_counted,
    to_counted,
    compared_by,
    was['total'] / (was['n_years'] + from_n_zeros) as from_comparable,
    now['total'] / (now['n_years'] + to_n_zeros) as to_comparable,
    case when from_n_zeros = 0 then was['low'] else 0 end as from_low,
    case when to_n_zeros = 0 then now['low'] else 0 end as to_low,
    coalesce(was['high'], 0) as from_high,
    coalesce(now['high'], 0) as to_high,
    share_in_sight,
    greatest(from_carried, to_carried, greatest(from_counted, to_counted) * (1 - share_in_sight))
        as unobserved,
    krafty_internal.is_disputed(
        from_sold['total'] / greatest(from_sold['n_years'], 1),
        from_bought['total'] / greatest(from_bought['n_years'], 1)
    ) as from_is_disputed,
    krafty_internal.is_disputed(
        to_sold['total'] / greatest(to_sold['n_years'], 1),
        to_bought['total'] / greatest(to_bought['n_years'], 1)
    ) as to_is_disputed
from figures;
