-- One row per comparison and route: each period's figures, as settled and by each side.
create or replace macro krafty_internal.pair_figures(pairs) as table
with yearly as (
    select
        *,
        nullif(amount, 0) as settled,
        -- A suspect figure gives way to the believed one, and the lesser part of a group's route
        -- that nobody saw stays at its last known amount.
        case when amount > unobserved_amount and exporter_amount > 0 then
            case when is_suspect then amount else exporter_amount end + unobserved_amount
        end as by_exporter,
        case when amount > unobserved_amount and importer_amount > 0 then
            case when is_suspect then amount else importer_amount end + unobserved_amount
        end as by_importer
    from krafty_internal.pair_years(pairs)
    join krafty_internal.settled_routes using (item_code, year)
    where coalesce(
        list_contains(only_codes, exporter_code) or list_contains(only_codes, importer_code), true
    )
)

select
    pair,
    exporter_code,
    importer_code,
    krafty_internal.tally(case when not is_later then settled end) as from_settled,
    krafty_internal.tally(case when is_later then settled end) as to_settled,
    krafty_internal.tally(case when not is_later then by_exporter end) as from_exported,
    krafty_internal.tally(case when is_later then by_exporter end) as to_exported,
    krafty_internal.tally(case when not is_later then by_importer end) as from_imported,
    krafty_internal.tally(case when is_later then by_importer end) as to_imported,
    count(by_exporter) > 0 as is_seen_by_exporter,
    count(by_importer) > 0 as is_seen_by_importer,
    bool_or(not is_later and unobserved_amount > 0) as from_has_gap,
    bool_or(is_later and unobserved_amount > 0) as to_has_gap,
    -- One year in sight is enough for a mean, so only what none of them shows is unseen.
    coalesce(min(case when not is_later then unobserved_amount end), 0) as from_unseen,
    coalesce(min(case when is_later then unobserved_amount end), 0) as to_unseen
from yearly
group by all;
