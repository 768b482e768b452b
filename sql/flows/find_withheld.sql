insert into krafty_internal.withheld_sides
select item_code, year, country_code, side, false
from krafty_internal.item_silences
anti join (from krafty_internal.source_sides where is_silent) using (year, country_code, side)
where (select lists_reports from krafty_internal.current_source);
