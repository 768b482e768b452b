-- One row per country, and country in which some of what it uses was grown.
create or replace macro supply_origins(for_item, in_year) as table
with asked as materialized (
    from krafty_internal.asked_supply(for_item, in_year)
),

marked as materialized (
    select
        * replace (
            case when bool_or(is_traceable) over () then is_traceable else error(format(
                'The warehouse has no production of {} for {}, which tracing needs. {}',
                for_item::varchar, in_year::varchar, '`krafty refresh --production FILE` loads it.'
            )) end as is_traceable
        ),
        origin_code as mark
    from krafty_internal.inflows((from asked), in_year)
),

totals as (
    select
        country_code,
        marks[1] as origin_code,
        sum(tonnes) as tonnes,
        bool_and(bool_and(is_production_known)) over (partition by country_code)
            as is_production_known
    from krafty_internal.trace('marked', 1e-10)
    where tonnes > 0
    group by 1, 2
)

select
    totals.country_code,
    consumer.country,
    origin_code,
    coalesce(grower.country, 'origin unknown') as origin,
    tonnes,
    tonnes / sum(tonnes) over (partition by totals.country_code) as share,
    is_production_known,
    consumer.iso3,
    consumer.short_name,
    coalesce(grower.short_name, 'origin unknown') as origin_short_name
from totals
join krafty_internal.areas as consumer on consumer.country_code = totals.country_code
left join krafty_internal.areas as grower on grower.country_code = origin_code
order by consumer.country, tonnes desc, origin_code;
