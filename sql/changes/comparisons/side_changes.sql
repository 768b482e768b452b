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
        coalesce(from_comparable, 0) as was,
        coalesce(to_comparable, 0) as now,
        case when share_in_sight = 1 then to_low - from_high * greatest(market_growth, 1) end
            as rise,
        case when share_in_sight = 1 then from_low * least(market_growth, 1) - to_high end as fall,
        unobserved,
        greatest(abs(from_amount - was), abs(to_amount - now), 0) as restated
    from krafty_internal.route_changes(comparisons)
    join market using (comparison)
    where exporter_territory_code <> importer_territory_code
),

territory_routes as (
    from routes where not (has_exporter_changed or has_importer_changed)
    union all
    select
        comparison, columns('_code$|_changed$'),
        krafty_internal.exact_sum(columns('^(was|now|rise|fall|unobserved|restated)$'))
    from routes
    where has_exporter_changed or has_importer_changed
    group by all
),

ends as materialized (
    select
        comparison,
        is_export,
        case when is_export then exporter_territory_code else importer_territory_code end
            as country_code,
        case when is_export then importer_territory_code else exporter_territory_code end
            as partner_code,
        case when is_export then has_exporter_changed else has_importer_changed end
            as has_state_changed,
        greatest(rise, 0) - greatest(fall, 0) as gain,
        was, now, unobserved, restated
    from territory_routes
    cross join (values (true), (false)) as both_ends (is_export)
),

totals as materialized (
    select
        comparison,
        country_code,
        is_export,
        bool_or(has_state_changed) as has_state_changed,
        krafty_internal.exact_sum(was) as from_total,
        krafty_internal.exact_sum(now) as to_total,
        krafty_internal.exact_sum(greatest(gain, 0)) as gained,
        krafty_internal.exact_sum(greatest(-gain, 0)) as lost,
        krafty_internal.exact_sum(restated) as restated,
        coalesce(krafty_internal.exact_sum(unobserved), 0) as uncompared,
        nullif(greatest(max(gain), 0), 0) as top_gain,
        nullif(least(min(gain), 0), 0) as top_loss,
        nullif(max(unobserved), 0) as top_unobserved
    from ends
    group by comparison, country_code, is_export
),

partners as (
    select
        comparison,
        country_code,
        is_export,
        round(krafty_internal.exact_sum(
            abs(now / nullif(to_total, 0) - was / nullif(from_total, 0))
        ) / 2, 6) as partner_shift,
        max(struct_pack(change := gain, partner_code, was, now)) filter (gain = top_gain) as gainer,
        max(struct_pack(change := -gain, partner_code, was, now)) filter (gain = top_loss) as loser,
        min(case unobserved when top_unobserved then partner_code end)
            as top_unobserved_partner_code
    from ends
    join totals using (comparison, country_code, is_export)
    group by all
),

sides as (
    select *, case when is_export then 'export' else 'import' end as side
    from totals
    join partners using (comparison, country_code, is_export)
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
        when gained > lost and 2 * (to_total - from_total) >= gained then 'surge'
        when lost > gained and 2 * (from_total - to_total) >= lost then 'collapse'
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
