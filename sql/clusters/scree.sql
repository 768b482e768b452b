-- One row per item, year, matrix and rank.
create or replace view scree as
select item_code, item, year, matrix, rank, singular_value, is_elbow
from krafty_internal.fit_screes
join krafty_internal.catalogue using (item_code);
