-- A figure covers a year of an item if it is given for half of the flows, or of their value: the
-- tonnes of a spice's many small flows may be rounded to nothing.
delete from krafty_internal.figure_coverage;

insert into krafty_internal.figure_coverage
with flows as (
    select
        item_code,
        year,
        greatest(exporter_value_usd, importer_value_usd, 0) as usd,
        greatest(exporter_tonnes, importer_tonnes, 0) > 0 as has_tonnes,
        greatest(exporter_head_count, importer_head_count, 0) > 0 as has_heads,
        greatest(exporter_other_quantity, importer_other_quantity, 0) > 0 as has_other
    from krafty_internal.reported_flows
    where usd > 0 or has_tonnes or has_heads or has_other
),

years as (
    select
        item_code,
        count(*) as n_flows,
        avg((usd > 0)::integer) as value_share,
        greatest(avg(has_tonnes::integer), weighted_avg(has_tonnes::integer, nullif(usd, 0)))
            as tonnes_share,
        greatest(avg(has_heads::integer), weighted_avg(has_heads::integer, nullif(usd, 0)))
            as heads_share,
        greatest(avg(has_other::integer), weighted_avg(has_other::integer, nullif(usd, 0)))
            as other_share
    from flows
    group by item_code, year
)

select
    item_code,
    sum(n_flows * (tonnes_share >= 0.5)::integer),
    sum(n_flows * (value_share >= 0.5)::integer),
    sum(n_flows * (heads_share >= 0.5)::integer),
    sum(n_flows * (other_share >= 0.5)::integer)
from years
group by item_code
order by item_code;
