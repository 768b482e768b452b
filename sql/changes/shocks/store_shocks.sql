-- Ranks the changes between successive years. What counts is the part beyond an ordinary year's,
-- or beyond the trade out of sight. It counts for less the more usual it is for that country: for
-- half, if it is as large as its median change of the years before.
insert into krafty_internal.shocks by name
with changes as (
    select
        *,
        -- A year mostly out of sight says nothing of what is usual.
        case when larger_total > unobserved then amount_changed end as seen_change
    from successive_changes
    join (from successive where is_of_trade) using (comparison)
    cross join krafty_internal.limits
),

measured as (
    select
        *,
        coalesce(median(seen_change) over earlier, 0) as usual_change,
        (amount_changed - greatest(ordinary_change * smaller_total, unobserved))
            * amount_changed / nullif(amount_changed + usual_change, 0) as excess
    from changes
    -- Whoever never changes by this much has no shock, and needs no median.
    semi join (from changes where amount_changed >= shock_share * world)
        using (item_code, country_code, side)
    window earlier as (
        partition by item_code, country_code, side
        order by to_year range between recent_years preceding and 1 preceding
    )
),

found as (
    select measured.*, krafty_internal.possessive(short_name) as subject, '' as span
    from measured
    join krafty_internal.areas using (country_code)
    semi join (select item_code, year as to_year from krafty_internal.fit_years)
        using (item_code, to_year)
    where excess >= shock_share * world
)

select
    item_code,
    to_year as year,
    country_code,
    side,
    kind,
    from_year,
    from_total as from_amount,
    to_total as to_amount,
    amount_changed,
    usual_change,
    amount_changed / world as world_share,
    unobserved_share,
    main_route['partner_code'] as partner_code,
    excess * coalesce(price, 1) as size,
    row_number() over (partition by item_code, to_year order by size desc, country_code, side)
        as rank,
    concat_ws(' ', description, silence) as description
from krafty_internal.describe_changes('found')
order by item_code, year, rank;
