-- One row per item in $1 whose tonnes are too few to measure it by default: their share of its flows.
select
    analyses.item,
    n_by_tonnes / greatest(n_by_value, n_by_head_count, n_by_other) as share,
    unit
from krafty_internal.item_figures
join analyses using (item_code)
where item_code in $1::integer[]
    and n_by_tonnes is not null
    and krafty_internal.figure_for(null, n_by_tonnes, n_by_value, n_by_head_count, n_by_other)
        <> 'tonnes'
order by 1;
