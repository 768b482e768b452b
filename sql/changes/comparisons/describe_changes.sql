-- The rows of `changes`, each with its `description`: the totals, the partner that changed most,
-- and the one that most went the other way. They are side_changes' rows, with the `to_year`, and
-- the words that begin the first sentence (`subject`) and end it (`span`).
create or replace macro krafty_internal.describe_changes(changes) as table
select
    given.*,
    concat_ws(
        ' ',
        krafty_internal.sentence(
            subject || case when is_restated then ' comparable ' else ' ' end || side || 's '
            || case kind when 'switch' then 'changed partners, and in all ' else '' end
            || krafty_internal.movement(from_total, to_total, unit) || span
        ),
        case
            when (main_route['was'], main_route['now']) = (from_total, to_total)
                then 'All of that was with ' || main.partner
            else 'Those ' || krafty_internal.route_movement(main_route, main, side, unit, to_year)
        end || coalesce(
            ', while those '
            || krafty_internal.route_movement(opposite_route, opposite, side, unit, to_year),
            ''
        ) || '.'
    ) as description
from query_table(changes) as given
left join krafty_internal.partner_names as main on main.partner_code = main_route['partner_code']
left join krafty_internal.partner_names as opposite
    on opposite.partner_code = opposite_route['partner_code'];
