-- Whether a country's trade in an item is too slight for its brief, beside all of its own trade in
-- that unit and beside the world's in that item.
create or replace macro krafty_internal.is_trivial(traded, by_country, by_world) as
traded < 0.001 * by_country and traded < 0.001 * by_world;
