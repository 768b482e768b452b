-- One row per country and side: compare_trade's yearly means over two periods, with the country's
-- cluster in the last year of each and compare_years' verdict.
create or replace macro compare_periods(for_item, first_a, last_a, first_b, last_b) as table
select
    trade.*,
    from_cluster_id,
    from_cluster_name,
    to_cluster_id,
    to_cluster_name,
    change,
    verdict,
    reason
from compare_trade(for_item, first_a || '-' || last_a, first_b || '-' || last_b) as trade
left join compare_years(for_item, first_a || '-' || last_a, first_b || '-' || last_b)
    using (country_code)
order by comparable_change desc nulls last, country_code, trade.side;
