-- One row per country that changed cluster or trade between two periods, the most redirected first.
select
    country_code as country,
    from_cluster_id as from_cluster,
    to_cluster_id as to_cluster,
    change,
    verdict,
    reason,
    trade_change,
    round(amount_redirected, 3) as redirected,
    is_large,
    is_lasting
from compare_years($item, $earlier, $later)
where change <> 'stayed' or trade_change is not null
order by amount_redirected desc, country_code;
