-- Whether a country probably re-exports much of what it imports, which trade data can't show.
-- A known entrepot (Belgium-Luxembourg, Djibouti, Hong Kong, Macao, the Netherlands, Panama,
-- Singapore, the UAE, Belgium) needs only imports that could supply half of its exports. Any other
-- country must be a sizeable exporter that imports far more, and seldom from its own buyers:
-- growers that trade both ways with their neighbours fail that. `two_way` sums, over its partners,
-- the lesser of what it sold to and bought from each.
create or replace macro krafty_internal.is_likely_hub(code, exports, imports, two_way, world) as
case
    when code in (15, 72, 96, 128, 150, 166, 200, 225, 255)
        then exports >= 0.001 * world and exports between 0.1 * imports and 2 * imports
    else exports >= 0.005 * world
        and exports between 0.3 * imports and 0.7 * imports
        and two_way < 0.1 * exports
end;
