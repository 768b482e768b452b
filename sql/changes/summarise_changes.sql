-- The rows of year_changes for the comparisons in `judged`.
create or replace macro krafty_internal.summarise_changes(judged) as table
from year_changes semi join query_table(judged) using (item_code, to_year);
