-- One row per comparison, country and side that was silent in some of its years, or that named no
-- partner for some of its trade.
create or replace macro krafty_internal.silences(comparisons) as table
select
    comparison,
    country_code,
    side,
    max(unobserved_amount - held_amount) as unspecified_amount,
    case when bool_or(is_silent) then krafty_internal.missing_report(
        short_name,
        krafty_internal.listed(
            list_sort(list_distinct(list(year) filter (is_silent))), conjunction := 'or'
        ),
        bool_or(is_suspect)
    ) end as missing_report
from krafty_internal.trader_sides
join krafty_internal.compared_years(comparisons) using (item_code, year)
join krafty_internal.areas using (country_code)
where is_silent or unobserved_amount > held_amount
group by comparison, country_code, side, short_name;
