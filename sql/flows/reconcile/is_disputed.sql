-- Whether both sides have a figure for a route and one is more than twice the other.
create or replace macro krafty_internal.is_disputed(by_exporter, by_importer) as
least(by_exporter, by_importer) > 0
and greatest(by_exporter, by_importer) > 2 * least(by_exporter, by_importer);
