delete from krafty_internal.source_sides;
delete from krafty_internal.withheld_sides;
delete from krafty_internal.suspects;
delete from krafty_internal.reliability_leads;
delete from krafty_internal.partner_spans;

-- Each flow's figures, with the quantity in its item's own unit.
create or replace temp view figures as
with quantities as (
    select
        item_code,
        krafty_internal.figure_for('quantity', n_by_tonnes, null, n_by_head_count, n_by_other)
            as figure
    from krafty_internal.item_figures
)

select
    item_code, year, exporter_code, importer_code, exporter_value_usd, importer_value_usd,
    krafty_internal.in_figure(
        figure, exporter_tonnes, null, exporter_head_count, exporter_other_quantity
    ) as exporter_quantity,
    krafty_internal.in_figure(
        figure, importer_tonnes, null, importer_head_count, importer_other_quantity
    ) as importer_quantity,
    exporter_flag is null and importer_flag is null as is_official
from krafty_internal.reported_flows
join quantities using (item_code);

-- The same, as each of a flow's ends sees them. A filter on the side leaves one branch.
create or replace temp view sided_figures as
select
    item_code, year, 'export' as side, exporter_code as country_code, importer_code as partner_code,
    exporter_quantity as own_quantity, importer_quantity as mirror_quantity,
    exporter_value_usd as own_value, importer_value_usd as mirror_value
from figures
union all
select
    item_code, year, 'import', importer_code, exporter_code,
    importer_quantity, exporter_quantity, importer_value_usd, exporter_value_usd
from figures;

-- And a row for each measure.
create or replace temp view reports as
select
    'quantity' as measure, item_code, year, side, country_code, partner_code,
    own_quantity as own, mirror_quantity as mirror
from sided_figures
union all
select 'value', item_code, year, side, country_code, partner_code, own_value, mirror_value
from sided_figures;

-- One row per year, exporter and importer, over all items.
create or replace temp table pair_totals as
with compared as (
    select
        *,
        case when is_official then abs(coalesce(
            krafty_internal.gap(exporter_quantity, importer_quantity),
            krafty_internal.gap(exporter_value_usd, importer_value_usd)
        )) end as gap
    from figures
)

select
    year,
    exporter_code,
    importer_code,
    coalesce(sum(exporter_quantity), 0) as exporter_quantity,
    coalesce(sum(importer_quantity), 0) as importer_quantity,
    coalesce(sum(exporter_value_usd), 0) as exporter_value_usd,
    coalesce(sum(importer_value_usd), 0) as importer_value_usd,
    count(coalesce(exporter_quantity, exporter_value_usd)) as n_items_sold,
    count(coalesce(importer_quantity, importer_value_usd)) as n_items_bought,
    -- Equal and flagged figures are mostly copies of the other side's, which prove nothing.
    count(nullif(gap, 0)) as n_compared,
    sum(gap) as gaps
from compared
group by year, exporter_code, importer_code;

-- What the rules find. A report can be found by several.
create or replace temp table doubts (
    measure varchar, item_code integer, year integer, side varchar,
    country_code integer, partner_code integer, is_mirror_wrong boolean, reason varchar
);

create or replace temp table misbookings (
    measure varchar, side varchar, country_code integer, year integer, last_right_year integer,
    wrong_code integer, right_code integer, reason varchar
);

-- One row per item, year and country, for the side that is being judged.
create or replace temp table measured_totals (
    item_code integer, year integer, country_code integer,
    own_quantity double, mirror_quantity double, n_by_quantity integer,
    own_value double, mirror_value double, n_by_value integer
);

create or replace temp macro side_totals(measure) as table
select
    item_code,
    year,
    country_code,
    coalesce(case measure when 'value' then own_value else own_quantity end, 0) as own,
    coalesce(case measure when 'value' then mirror_value else mirror_quantity end, 0) as mirror,
    case measure when 'value' then n_by_value else n_by_quantity end as n_partners
from measured_totals;
