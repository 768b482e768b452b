-- How each country's trade changed in the successive comparisons: what shocks and moves both read.
create or replace temp table successive_changes as
from krafty_internal.side_changes('successive');
