-- Trade data can't tell re-exports apart. The visible sign of a hub is a sizeable exporter whose
-- imports could supply about all of its exports, and which sends a good part of them on.
create or replace macro krafty_internal.is_likely_hub(exports, imports, world) as
exports >= 0.005 * world and exports between imports / 4 and imports * 1.25;
