-- One row per year of item $1's stored routes: their number and amount, and those of new_routes.
with before as (
    select year, count(*) as n_routes, sum(amount) as amount
    from krafty_internal.settled_routes
    where item_code = $1 and amount > 0
    group by year
),

after as (
    select year, count(*) as n_routes, sum(amount) as amount
    from new_routes
    where amount > 0
    group by year
)

select year, before.n_routes, coalesce(after.n_routes, 0), before.amount, coalesce(after.amount, 0)
from before
left join after using (year)
order by year;
