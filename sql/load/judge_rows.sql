-- Takes out of `paired` some routes that have a figure twice: few enough to judge in memory.
create or replace temp table unsettled as
select rowid as paired_id, item, year, exporter_code as exporter, importer_code as importer
from paired
where has_figure_twice
qualify sum(n_figures) over (rows unbounded preceding) - n_figures < getvariable('rows_at_once');

delete from paired where rowid in (select paired_id from unsettled);

-- Says what becomes of each of their rows: it is counted, repeats another, clashes with another, or
-- lies within another's total.
create or replace temp table judged_rows as
with described as (
    select
        staged.*,
        parts.* exclude (part),
        units.size as unit_size,
        is_fao and units.is_head_count as is_faos_head_count,
        tables.* exclude (row_offset),
        row_offset,
        -- Each shipment is a part of its own, and so is each row that names no partner.
        case when is_shipment or reporters.is_nameless or partners.is_nameless then row end
            as shipment
    from staged
    semi join unsettled using (item, year, exporter, importer)
    join parts using (part)
    join units using (unit)
    join places as reporters on reporters.place = reporter_place
    join places as partners on partners.place = partner_place
    asof join tables on row > row_offset
),

compared as (
    select
        *,
        first(row) over alike as first_row,
        first(amount) over alike as first_amount,
        unread is distinct from first(unread) over alike as differs_in_unread,
        -- FAO can count one flow both in animals and in thousands of them. The finer count is read.
        is_faos_head_count and unit_size != first(unit_size) over alike as is_recount,
        -- In a user's own table, equal rows of one month may as well be two shipments.
        is_own and part > 0 and row_offset = first(row_offset) over alike as may_be_shipment
    from described
    window alike as (
        partition by item, year, figure, reporter_place, partner_place, part, shipment
        order by case when is_faos_head_count then (amount = 0, unit_size) end, row
    )
)

select
    item, year, exporter, importer, figure, amount, flag, row,
    first_row, first_amount, differs_in_unread,
    case
        when row != first_row and is_recount then 'repeat'
        when row != first_row and (amount != first_amount or differs_in_unread or may_be_shipment)
            then 'clash'
        when row != first_row then 'repeat'
        -- Rows that are split in the same way can't overlap, so the coarsest such set is the flow.
        when split > min(split) over in_month then 'within_total'
        when month is not null and bool_or(month is null) over in_quarter then 'within_total'
        when quarter is not null and bool_or(quarter is null) over in_year then 'within_total'
        else 'counted'
    end as fate
from compared
window
    in_year as (partition by item, year, figure, reporter_place, partner_place),
    in_quarter as (partition by item, year, figure, reporter_place, partner_place, quarter),
    in_month as (partition by item, year, figure, reporter_place, partner_place, quarter, month);

drop table unsettled;
