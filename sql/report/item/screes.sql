-- One row per item, year and method: its scree.
select
    item_code,
    year,
    matrix,
    max(rank) filter (is_elbow) as elbow,
    list(round(singular_value, 4) order by rank) as values
from krafty_internal.fit_screes
where item_code in (select unnest($items)) and matrix in ('joint', 'mase')
    and singular_value >= 0.0001 and rank <= 80  -- the rest is a flat tail
group by item_code, year, matrix
order by item_code, year, matrix;
