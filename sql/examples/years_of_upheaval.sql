-- In which years did the most trade change partner, and did the clusters change with it?
select
    item,
    to_year,
    round(100 * redirected_share) as percent_redirected,
    round(ari, 2) as ari,
    n_moved,
    n_confirmed
from year_changes
where to_year > 2000
qualify row_number() over (partition by item_code order by redirected_share desc, to_year) <= 3
order by item, redirected_share desc;
