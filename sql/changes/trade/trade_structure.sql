-- One row per analysed item and year with trade.
create or replace view trade_structure as
select
    item_code,
    item,
    year,
    export_concentration,
    import_concentration,
    top_three_export_share,
    in_cluster_share,
    in_region_share,
    in_continent_share,
    carried_share,
    is_provisional
from krafty_internal.yearly_structure
join krafty_internal.settled_years using (item_code, year)
join krafty_internal.catalogue using (item_code);
