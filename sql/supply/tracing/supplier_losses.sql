-- supply_loss in parts, for a page on which suppliers are ticked: one row per item, importer and
-- set of the item's ten largest suppliers. An importer loses the sum of its rows with a ticked
-- supplier.
create or replace macro krafty_internal.supplier_losses(item_codes, in_year) as table
with marked as materialized (
    select
        *,
        case when dense_rank() over (partition by item_code order by sent desc, exporter_code) <= 10
            then exporter_code end as mark
    from (
        select
            *,
            sum(tonnes) filter (exporter_code is not null)
                over (partition by item_code, exporter_code) as sent
        from krafty_internal.inflows(item_codes, in_year)
    )
),

parts as (
    select item_code, country_code, marks, sum(imports) as imported, sum(supply) as used
    from krafty_internal.split_supply('marked', 1e-5)
    group by all
)

select
    item_code,
    country_code,
    marks as supplier_codes,
    round(imported, 3) as direct_loss,
    round(used, 3) as traced_loss,
    round(imported / nullif(sum(imported) over importer, 0), 6) as share_of_imports,
    round(used / nullif(sum(used) over importer, 0), 6) as share_of_supply
from parts
window importer as (partition by item_code, country_code)
-- Most rows are crumbs that no page could show.
qualify len(marks) > 0 and greatest(share_of_imports, share_of_supply) >= 1e-4;
