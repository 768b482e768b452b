-- One row per year of an item: who reported it, and how much of its trade both sides saw.
select year, n_reporters, coalesce(both_sides_share, 0) as both_sides_share
from coverage
where item_code = $item;
