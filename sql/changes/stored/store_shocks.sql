-- Finds the shocks among the yearly changes that store_moves left in `judged`.
insert into krafty_internal.shocks by name
with changes as (
    select
        *,
        least(from_total, to_total) as smaller_total,
        greatest(from_total, to_total) as larger_total,
        -- A year mostly out of sight says nothing of what is usual.
        case when larger_total > over_unobserved * unobserved then amount_changed end as seen_change
    from (
        select item_code, from_year, to_year as year, country_code, unnest(sides, max_depth := 2)
        from judged
        where is_of_trade
    )
    cross join krafty_internal.limits
),

-- In amount, or for a trader that has grown since, in proportion.
measured as (
    select
        *,
        greatest(
            median(seen_change) over earlier,
            coalesce(median(seen_change / larger_total) over earlier, ordinary_change)
                * smaller_total
        ) as usual_change
    from changes
    window earlier as (
        partition by item_code, country_code, side
        order by year range between usual_years preceding and 1 preceding
    )
),

found as (
    select
        *,
        case
            when 2 * abs(to_total - from_total) < amount_changed then 'switch'
            when to_total > from_total then 'surge'
            else 'collapse'
        end as kind,
        coalesce(gainer['by'], 0) + coalesce(loser['by'], 0) > 0 as is_gain_first,
        case when is_gain_first then gainer else loser end as first_route,
        case when is_gain_first then loser else gainer end as second_route
    from measured
    semi join krafty_internal.fit_years using (item_code, year)
    where amount_changed >= shock_share * world
        and amount_changed >= over_usual * usual_change
        and amount_changed >= over_unobserved * unobserved
        and sharp_change >= sharp_share * larger_total
)

select
    item_code,
    year,
    found.country_code,
    side,
    kind,
    from_year,
    from_total as from_amount,
    to_total as to_amount,
    amount_changed,
    usual_change,
    amount_changed / world as world_share,
    unobserved / (unobserved + larger_total) as unobserved_share,
    first_route['partner_code'] as partner_code,
    (amount_changed - usual_change) * coalesce(price, 1) as size,
    row_number() over (partition by item_code, year order by size desc, found.country_code, side)
        as rank,
    concat_ws(
        ' ',
        krafty_internal.sentence(
            regexp_replace(krafty_internal.with_article(trader.short_name) || '''s', 's''s$', 's''')
            || ' ' || trade_in_words || ' '
            || case kind when 'switch' then 'changed partners, and in all ' else '' end
            || krafty_internal.movement(from_total, to_total, unit)
        ),
        krafty_internal.sentence(concat_ws(
            ', while those ',
            case
                when first_route['was'] = from_total and first_route['now'] = to_total
                    then 'All of that was with ' || first_route['partner']
                else 'Those ' || krafty_internal.route_movement(first_route, side, unit)
            end,
            case when abs(second_route['by']) >= notable_share * amount_changed
                then krafty_internal.route_movement(second_route, side, unit)
            end
        )),
        silence
    ) as description
from found
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as trader on trader.country_code = found.country_code
order by item_code, year, rank;

drop table judged;
drop table successive_pairs;
