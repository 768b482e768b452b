-- One row per year and matrix of an item. The long flat tail is cut, well past the elbow.
select
    year,
    matrix,
    max(rank) filter (is_elbow) as elbow,
    list(singular_value order by rank)[:greatest(30, 2 * elbow)] as singular_values
from scree
where item_code = $item
group by year, matrix
order by year, matrix;
