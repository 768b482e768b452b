-- incoming: pairs of items of which one may include the other, as HS 10 does HS 1001.
-- It does if they share a flow. A table's own codes needn't nest, so there the amounts must agree too.
update krafty_internal.catalogue
set within_codes = nested.total_codes
from (
    select part_code, list(total_code order by total_code) as total_codes
    from (
        select part_code, total_code
        from incoming
        join krafty_internal.reported_flows as parts on parts.item_code = part_code
        join krafty_internal.reported_flows as totals
            on (totals.item_code, totals.year, totals.exporter_code, totals.importer_code)
                = (total_code, parts.year, parts.exporter_code, parts.importer_code)
        group by part_code, total_code, is_certain
        having is_certain or not bool_or(
            greatest(
                parts.exporter_tonnes - totals.exporter_tonnes,
                parts.importer_tonnes - totals.importer_tonnes,
                parts.exporter_value_usd - totals.exporter_value_usd,
                parts.importer_value_usd - totals.importer_value_usd,
                0
            ) > 0
        )
    )
    group by part_code
) as nested
where item_code = nested.part_code;
