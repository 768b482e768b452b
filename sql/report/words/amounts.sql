-- One row per wording of an amount in $unit, with the least amount that is worded so.
-- Pages add and choose amounts as the reader clicks, and look their wording up in this list.
with halfway as (
    select (digits || '5')  || nudge || 'e' || power as number
    from range(100, 1000) as leading_digits (digits), range(-6, 10) as powers (power),
        -- An amount exactly halfway may be rounded either way.
        unnest(['', '.00000001']) as nudges (nudge)
),

worded as (
    select number::double as least, krafty_internal.quantity(least, $unit) as text from halfway
    union all
    values (0, krafty_internal.quantity(0, $unit)),
        (1e-300, 'under ' || krafty_internal.quantity(0.001, $unit)),
        (0.001, krafty_internal.quantity(0.001, $unit))
)

from worded
qualify text is distinct from lag(text) over (order by least)
order by least;
