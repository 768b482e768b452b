-- No rows, or an error when the item or a year has no clusters.
-- The optimiser drops a filter on a result that it knows to be empty, so callers append this with
-- `union all` and end in `offset 0`, which keeps their own callers' filters from pruning it.
create or replace macro krafty_internal.refuse_unanalysed(for_item, year_a, year_b) as table
with analysed as (
    select list(year order by year) as years
    from krafty_internal.fit_years
    where item_code = for_item
),

asked as (
    select
        years,
        case when list_contains(years, year_a::integer) then year_b else year_a end::integer
            as doubtful_year
    from analysed
)

select for_item::integer as item_code
from asked
where case
    when years is null then error(format(
        'Item {} has no clusters. The table analyses lists those that do; add it with: '
        || 'krafty refresh --item {}',
        coalesce(for_item::varchar, 'null'), coalesce(for_item::varchar, 'CODE')
    ))
    when not coalesce(list_contains(years, doubtful_year), false) then error(format(
        'Item {} has no clusters for {}. Its analysed years are {}.',
        for_item,
        coalesce(doubtful_year::varchar, 'null'),
        case
            when len(years) > 2 and len(years) = years[-1] - years[1] + 1
                then years[1] || ' to ' || years[-1]
            else array_to_string(years, ', ')
        end
    ))
    else false
end;
