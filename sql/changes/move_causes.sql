-- One row per mover and side whose change explains the move, with the evidence in words.
-- `changes` lists movers' rows of weigh_sides' candidates. A change explains a move if it made the
-- country more like the others in its new cluster than like those in the old one: in its partners,
-- or in the size of its trade.
create or replace macro krafty_internal.move_causes(changes) as table
with listed as materialized (
    select generate_subscripts(given, 1) as id, unnest(given, max_depth := 2)
    from (select changes as given)
),

mates as materialized (
    select id, is_new, own.item_code, own.year, own.side, mate.country_code, amount + held_amount as traded
    from (
        select
            *,
            unnest([false, true]) as is_new,
            unnest([from_year, to_year]) as year,
            unnest([from_cluster_id, to_cluster_id]) as cluster_id
        from listed
    ) as own
    join krafty_internal.fit_countries as mate using (item_code, year, cluster_id)
    left join krafty_internal.trader_sides as sides
        on sides.item_code = own.item_code
        and sides.year = own.year
        and sides.country_code = mate.country_code
        and sides.side = own.side
    where mate.country_code <> own.country_code
),

sizes as materialized (
    select
        id,
        krafty_internal.exact_sum(case when not is_new then coalesce(traded, 0) end) as old_total,
        krafty_internal.exact_sum(case when is_new then coalesce(traded, 0) end) as new_total,
        old_total / count(*) filter (not is_new) as old_mean,
        new_total / count(*) filter (is_new) as new_mean
    from mates
    group by id
),

-- After a collapse, the shares of what little is left say nothing.
telling_shifts as (
    select id, shift
    from (select *, unnest(shifts) as shift from listed)
    cross join krafty_internal.limits
    where shift['by'] < 0 or shift['now'] * to_total >= notable_share * from_total
),

pulls as (
    select
        id,
        shift,
        krafty_internal.exact_sum(case when not is_new then coalesce(amount + held_amount, 0) end)
            / nullif(old_total, 0) as old_share,
        krafty_internal.exact_sum(case when is_new then coalesce(amount + held_amount, 0) end)
            / nullif(new_total, 0) as new_share,
        shift['by'] * (coalesce(new_share, 0) - coalesce(old_share, 0)) as pull
    from telling_shifts
    join mates using (id)
    join sizes using (id)
    left join krafty_internal.settled_routes as routes
        on routes.item_code = mates.item_code
        and routes.year = mates.year
        and exporter_code = case side when 'export' then country_code else shift['partner_code'] end
        and importer_code = case side when 'import' then country_code else shift['partner_code'] end
    group by id, shift, old_total, new_total
),

pulled as (
    select *, sum(pull::decimal(18, 9)) over (partition by id) as total_pull
    from pulls
    cross join (select least_pull as telling_pull from krafty_internal.limits)
    -- A partner that it shares with the new cluster says more than one that it left.
    qualify 1 = row_number() over (
        partition by id order by shift['by'] > 0 and pull >= telling_pull desc, pull desc, shift
    )
),

tested as (
    select
        *,
        has_shifted and total_pull >= least_pull as is_by_partners,
        has_resized and case
            when to_total > from_total then new_mean > greatest(old_mean, from_total)
            else new_mean < least(old_mean, (from_total + to_total) / 2)
        end is not false as is_by_size,
        -- Sellers are grouped first by their size, and buyers by their suppliers.
        case
            when is_by_size and (side = 'export' or is_by_partners is not true) then 'size'
            when is_by_partners then 'partners'
        end as way
    from listed
    left join sizes using (id)
    left join pulled using (id)
    cross join krafty_internal.limits
    where way is not null
)

select
    pair,
    tested.country_code,
    side,
    side || '_' || way as side_cause,
    case when since_year = from_year then 'Its ' else 'Since ' || since_year || ', its ' end
        || side || 's ' || krafty_internal.movement(from_total, to_total, unit)
        || case way
            when 'size' then '. ' || case
                when new_mean is null then 'It is now alone in its cluster'
                else 'The others average ' || krafty_internal.quantity(new_mean, unit)
                    || ' in its new cluster' || coalesce(
                        ', and averaged ' || krafty_internal.quantity(old_mean, unit)
                            || ' in its old one',
                        ''
                    )
            end
            else '; the share of ' || krafty_internal.share_movement(shift, short_name) || '. '
                || regexp_replace(krafty_internal.with_article(short_name), '^the ', 'The ')
                || concat_ws(
                    ', and',
                    ' has ' || krafty_internal.percent(new_share) || ' in the rest of its new cluster',
                    ' had ' || krafty_internal.percent(old_share) || ' in its old one'
                )
        end
        || '.' as evidence
from tested
join krafty_internal.item_measures using (item_code)
left join krafty_internal.areas on areas.country_code = shift['partner_code']
qualify row_number() over (partition by pair, tested.country_code, side order by since_year desc) = 1;
