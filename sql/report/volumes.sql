-- One row per item in `items`: its world trade in the year at the same place in `years`.
select item_code, krafty_internal.exact_sum(amount) as amount
from krafty_internal.routes
semi join (select unnest($items::integer[]) as item_code, unnest($years::integer[]) as year)
    using (item_code, year)
group by item_code;
