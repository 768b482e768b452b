-- One row per wording of a share, with the least share that is worded so; see amounts.sql.
with worded as (
    select step / 2000 + nudge as least, krafty_internal.percent(least) as text
    from range(2001) as steps (step), unnest([0, 1e-12]) as nudges (nudge)
    union all
    values (0.99999, krafty_internal.percent(0.99999))
)

from worded
qualify text is distinct from lag(text) over (order by least)
order by least;
