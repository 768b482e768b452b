-- A flow's one figure: the importer's where it is positive, else the exporter's.
create or replace macro krafty_internal.reconcile(by_exporter, by_importer) as
case when by_importer > 0 then by_importer else coalesce(by_exporter, by_importer) end;
