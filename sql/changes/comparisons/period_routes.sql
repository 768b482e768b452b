-- One row per comparison, period and route: the sum, number and range of its figures, as settled
-- and as each end reported them.
create or replace macro krafty_internal.period_routes(comparisons) as table
with yearly as not materialized (
    select
        *,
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
)

select
    comparison, is_later, exporter_code, importer_code,
    count(*)::integer as n_rows,
    count_if(amount + held_amount > 0)::integer as n_counted,
    krafty_internal.exact_sum(amount) as amount,
    krafty_internal.exact_sum(held_amount) as held,
    count(sold)::integer as n_sold,
    krafty_internal.exact_sum(sold) as sold,
    min(sold) as least_sold,
    max(sold) as most_sold,
    count(bought)::integer as n_bought,
    krafty_internal.exact_sum(bought) as bought,
    min(bought) as least_bought,
    max(bought) as most_bought
from yearly
where n_years > 1
group by all

-- A single year is its own sum. Most periods are one, and grouping them would take twice as long.
union all
select
    comparison, is_later, exporter_code, importer_code,
    1, (amount + held_amount > 0)::integer, amount, held_amount,
    (sold is not null)::integer, sold, sold, sold,
    (bought is not null)::integer, bought, bought, bought
from yearly
where n_years = 1;
