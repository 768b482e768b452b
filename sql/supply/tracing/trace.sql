-- Splits what each country uses by the marks that it gathered on its way. `marked_inflows` names a
-- table of inflows with a column `mark`, null for none. One row per item, crop, country and set of
-- marks; a country's rows add up to what it uses. This sums the series I + A + A^2 + ... for the
-- inverse of I - A. Unlike the inverse, it also works where goods circle among countries that grow
-- none. A share of a pool that is under least_share is followed no further.
create or replace macro krafty_internal.trace(marked_inflows, least_share) as table
with recursive steps as (
    -- A row with an exporter is a route. Any other is a share of a pool that has just arrived.
    select
        item_code, crop_code, country_code, used, is_production_known, exporter_code,
        list_distinct([mark]) as marks, pool_share as share, 0 as n_borders
    from query_table(marked_inflows)
    where is_traceable and pool_share is not null and (tonnes > 0 or exporter_code is null)
    union all
    select * replace (n_borders + 1 as n_borders)
    from (
        select
            routes.item_code, routes.crop_code, routes.country_code,
            routes.used, routes.is_production_known, null::integer as exporter_code,
            case when len(routes.marks) = 0 then arrived.marks
                else list_sort(list_distinct(arrived.marks || routes.marks)) end as marks,
            sum(arrived.share * routes.share) as share,
            routes.n_borders
        from steps as routes
        join (from steps where exporter_code is null and share >= least_share) as arrived
            on arrived.item_code = routes.item_code
            and arrived.crop_code = routes.crop_code
            and arrived.country_code = routes.exporter_code
        group by 1, 2, 3, 4, 5, 6, 7, 9
        union all
        -- The routes come along, because DuckDB 1.x would work them out again at every step.
        from steps
        semi join (select item_code, crop_code from steps where exporter_code is null)
            using (item_code, crop_code)
        where exporter_code is not null
    )
    -- Only goods that go round and round ever cross so many borders.
    where n_borders < 500
),

shares as (
    select
        item_code, crop_code, country_code, used, is_production_known, marks,
        sum(share) as traced,
        1 - sum(traced) over (partition by item_code, crop_code, country_code) as rest,
        -- What wasn't followed to its end has no marks, unless it is as little as a rounding error.
        case when len(marks) = 0 and rest > 1e-6 then traced + rest else traced end as part
    from steps
    where exporter_code is null
    group by 1, 2, 3, 4, 5, 6
)

select
    item_code,
    crop_code,
    country_code,
    is_production_known,
    marks,
    used * part / sum(part) over (partition by item_code, crop_code, country_code) as tonnes
from shares;
