-- A flow's one figure: the preferred side's where it is positive, else the other's.
create or replace macro krafty_internal.reconcile(by_exporter, by_importer, prefers_exporter) as
case
    when by_exporter > 0 and prefers_exporter then by_exporter
    when by_importer > 0 then by_importer
    else coalesce(by_exporter, by_importer)
end;
