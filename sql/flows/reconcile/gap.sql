-- How much larger the exporter's figure is than the importer's, from -1 to 1. Null without both.
create or replace macro krafty_internal.gap(by_exporter, by_importer) as
case when by_exporter > 0 and by_importer > 0
    then (by_exporter - by_importer) / greatest(by_exporter, by_importer)
end;
