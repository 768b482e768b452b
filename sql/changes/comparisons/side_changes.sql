-- One row per comparison, territory and side: how its trade changed, like for like. Shocks and
-- verdicts both rest on amount_changed: what it gained with some partners or lost with others,
-- whichever is more. A route's gain is what holds for every later year against every earlier one,
-- beyond the growth of the whole market, and so is its loss.
create or replace macro krafty_internal.side_changes(comparisons) as table
with market as materialized (
    from krafty_internal.markets(comparisons)
),

silent as materialized (
    from krafty_internal.silences(comparisons)
),

routes as materialized (
    select
        comparison,
        exporter_territory_code,
        importer_territory_code,
        has_exporter_changed,
        has_importer_changed,
        krafty_internal.exact_sum(coalesce(from_comparable, 0)) as was,
        krafty_internal.exact_sum(coalesce(to_comparable, 0)) as now,
        case when min(share_in_sight) = 1 then
            greatest(krafty_internal.exact_sum(to_low - from_high * greatest(market_growth, 1)), 0)
            - greatest(krafty_internal.exact_sum(from_low * least(market_growth, 1) - to_high), 0)
        else 0 end as gain,
        krafty_internal.exact_sum(coalesce(unobserved, 0)) as unobserved,
        krafty_internal.exact_sum(greatest(
            abs(from_amount - coalesce(from_comparable, 0)),
            abs(to_amount - coalesce(to_comparable, 0)),
            0
        )) as restated
    from krafty_internal.route_changes(comparisons)
    join market using (comparison)
    where exporter_territory_code <> importer_territory_code
    group by 1, 2, 3, 4, 5
),

ends as materialized (
    select
        comparison, 'export' as side, exporter_territory_code as country_code,
        importer_territory_code as partner_code, has_exporter_changed as has_state_changed,
        was, now, gain, unobserved, restated
    from routes
    union all
    select
        comparison, 'import', importer_territory_code, exporter_territory_code,
        has_importer_changed, was, now, gain, unobserved, restated
    from routes
),

totals as (
    select
        comparison,
        country_code,
        side,
        krafty_internal.exact_sum(was) as from_total,
        krafty_internal.exact_sum(now) as to_total
    from ends
    group by all
),

sides as (
    select
        comparison,
        country_code,
        side,
        has_state_changed,
        from_total,
        to_total,
        krafty_internal.exact_sum(greatest(gain, 0)) as gained,
        krafty_internal.exact_sum(greatest(-gain, 0)) as lost,
        max(case when gain > 0 then struct_pack(change := gain, partner_code, was, now) end)
            as gainer,
        max(case when gain < 0 then struct_pack(change := -gain, partner_code, was, now) end)
            as loser,
        round(krafty_internal.exact_sum(
            abs(now / nullif(to_total, 0) - was / nullif(from_total, 0))
        ) / 2, 6) as partner_shift,
        krafty_internal.exact_sum(restated) as restated,
        krafty_internal.exact_sum(unobserved) as uncompared,
        arg_max(partner_code, case when unobserved > 0 then (unobserved, partner_code) end)
            as top_unobserved_partner_code
    from ends
    join totals using (comparison, country_code, side)
    group by 1, 2, 3, 4, 5, 6
)

select
    sides.comparison,
    sides.country_code,
    sides.side,
    has_state_changed,
    from_total,
    to_total,
    greatest(from_total, to_total) as larger_total,
    least(from_total, to_total) as smaller_total,
    greatest(gained, lost) as amount_changed,
    case
        when gained >= 2 * lost and to_total > from_total then 'surge'
        when lost >= 2 * gained and to_total < from_total then 'collapse'
        else 'switch'
    end as kind,
    greatest(gainer, loser) as main_route,
    case when least(gainer['change'], loser['change']) >= notable_share * amount_changed
        then nullif(least(gainer, loser), main_route)
    end as opposite_route,
    partner_shift,
    coalesce(partner_shift * smaller_total, 0) as amount_redirected,
    restated > same_figure_share * larger_total as is_restated,
    uncompared + coalesce(own.unspecified_amount, 0) as unobserved,
    coalesce(unobserved / nullif(unobserved + larger_total, 0), 0) as unobserved_share,
    top_unobserved_partner_code,
    case
        when unobserved_share >= notable_share then format(
            '{} of its {}s can''t be compared: {}.',
            krafty_internal.percent(unobserved_share),
            sides.side,
            coalesce(
                own.missing_report,
                case when own.unspecified_amount > uncompared then 'their partners are unspecified'
                end,
                theirs.missing_report,
                'the figures with ' || partner || ' are incomplete or in doubt'
            )
        )
        else krafty_internal.sentence(own.missing_report)
    end as silence,
    unit,
    world,
    price
from sides
join market using (comparison)
cross join krafty_internal.limits
left join silent as own using (comparison, country_code, side)
left join silent as theirs
    on theirs.comparison = sides.comparison
    and theirs.country_code = top_unobserved_partner_code
    and theirs.side = case sides.side when 'export' then 'import' else 'export' end
left join krafty_internal.partner_names on partner_code = top_unobserved_partner_code;
