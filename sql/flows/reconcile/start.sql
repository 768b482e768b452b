delete from krafty_internal.source_sides;
delete from krafty_internal.withheld_sides;
delete from krafty_internal.suspects;
delete from krafty_internal.trusted_exporters;

-- Each flow's two figures in each measure. A filter on the measure leaves one branch.
create or replace temp view figures as
select
    'quantity' as measure, item_code, year, exporter_code, importer_code,
    case
        when has_tonnes then exporter_tonnes
        else coalesce(exporter_head_count, exporter_other_quantity)
    end as by_exporter,
    case
        when has_tonnes then importer_tonnes
        else coalesce(importer_head_count, importer_other_quantity)
    end as by_importer,
    exporter_flag is null and importer_flag is null as is_official
from krafty_internal.reported_flows
join krafty_internal.catalogue using (item_code)
union all
select
    'value', item_code, year, exporter_code, importer_code, exporter_value_usd, importer_value_usd,
    exporter_flag is null and importer_flag is null
from krafty_internal.reported_flows;

-- The same, as each of a flow's ends sees them.
create or replace temp view reports as
select
    measure, item_code, year, 'export' as side,
    exporter_code as country_code, importer_code as partner_code,
    by_exporter as own, by_importer as mirror
from figures
union all
select measure, item_code, year, 'import', importer_code, exporter_code, by_importer, by_exporter
from figures;

-- One row per measure, year, exporter and importer, over all items.
create or replace temp table pair_totals as
with compared as (
    select
        *,
        -- Equal and flagged figures are mostly copies of the other side's, which prove nothing.
        case when is_official and by_exporter > 0 and by_importer > 0 and by_exporter <> by_importer
            then abs(by_exporter - by_importer) / greatest(by_exporter, by_importer)
        end as gap
    from figures
    where by_exporter > 0 or by_importer > 0
)

select
    measure,
    year,
    exporter_code,
    importer_code,
    coalesce(sum(by_exporter), 0) as by_exporter,
    coalesce(sum(by_importer), 0) as by_importer,
    count(gap) as n_compared,
    sum(gap) as gaps
from compared
group by all;

-- What the rules find. A report can be found by several.
create or replace temp table doubts (
    measure varchar, item_code integer, year integer, side varchar,
    country_code integer, partner_code integer, is_mirror_wrong boolean, reason varchar
);

create or replace temp table misbookings (
    measure varchar, side varchar, country_code integer, year integer, last_right_year integer,
    wrong_code integer, right_code integer, reason varchar
);
