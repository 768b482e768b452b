-- One row per mover and side whose change explains the move: it made the country more like the
-- others in its new cluster than like those in its old one, in its partners or in its size.
-- `changes` lists weigh_sides' candidates. Of two that explain a move, the shorter is given.
create or replace macro krafty_internal.move_causes(changes) as table
with given as materialized (
    select generate_subscripts(listed, 1) as id, unnest(listed, max_depth := 2)
    from (select changes as listed)
),

others as materialized (
    select id, is_new, item_code, year, side, members.country_code
    from (
        select
            *,
            unnest([false, true]) as is_new,
            unnest([from_year, to_year]) as year,
            unnest([from_cluster_id, to_cluster_id]) as cluster_id
        from given
    ) as own
    join krafty_internal.fit_countries as members using (item_code, year, cluster_id)
    where members.country_code <> own.country_code
),

their_sizes as materialized (
    select
        id,
        krafty_internal.exact_sum(case when not is_new then traded end) as old_total,
        krafty_internal.exact_sum(case when is_new then traded end) as new_total,
        old_total / count(*) filter (not is_new) as old_mean,
        new_total / count(*) filter (is_new) as new_mean
    from (
        select id, is_new, coalesce(amount + held_amount, 0) as traded
        from others
        left join krafty_internal.trader_sides using (item_code, year, side, country_code)
    )
    group by id
),

-- A partner pulls by the share that it gained, times its lead in the new cluster over the old.
pulls as (
    select
        id,
        shift,
        krafty_internal.exact_sum(case when not is_new then coalesce(amount + held_amount, 0) end)
            / nullif(old_total, 0) as old_share,
        krafty_internal.exact_sum(case when is_new then coalesce(amount + held_amount, 0) end)
            / nullif(new_total, 0) as new_share,
        shift['by'] * (coalesce(new_share, 0) - coalesce(old_share, 0)) as pull
    from (select id, unnest(shifts) as shift from given)
    join others using (id)
    join their_sizes using (id)
    left join krafty_internal.settled_routes as routes
        on routes.item_code = others.item_code
        and routes.year = others.year
        and exporter_code = case side when 'export' then country_code else shift['partner_code'] end
        and importer_code = case side when 'import' then country_code else shift['partner_code'] end
    group by id, shift, old_total, new_total
),

-- A partner that it now shares with the new cluster says more than one that it left.
telling_partners as (
    select
        id,
        shift,
        old_share,
        new_share,
        abs(shift['by']) >= telling_shift and pull >= least_pull as is_telling
    from pulls
    cross join krafty_internal.limits
    qualify sum(pull::decimal(18, 9)) over (partition by id) >= least_pull
        and 1 = row_number() over (
            partition by id
            order by is_telling desc, shift['by'] > 0 desc, pull desc, shift
        )
        and is_telling
),

tested as (
    select
        *,
        has_shifted and shift is not null as is_by_partners,
        has_resized and case
            when to_total > from_total then new_mean > greatest(old_mean, from_total)
            else new_mean < least(old_mean, (from_total + to_total) / 2)
        end is not false as is_by_size,
        -- Sellers are grouped first by their size, and buyers by their suppliers.
        case when is_by_partners and not (is_by_size and side = 'export') then shift end as telling
    from given
    left join their_sizes using (id)
    left join telling_partners using (id)
    where is_by_partners or is_by_size
)

select
    pair,
    country_code,
    side,
    side || case when telling is null then '_size' else '_partners' end as cause,
    concat_ws(
        ' ',
        case when since_year = from_year then 'Its' else 'Since ' || since_year || ', its' end,
        krafty_internal.describe_change(trade_in_words, from_total, to_total, unit, telling, null),
        case
            when telling is null then krafty_internal.describe_company(
                'The mean per country',
                krafty_internal.quantity(new_mean, unit),
                krafty_internal.quantity(old_mean, unit)
            )
            else krafty_internal.describe_company(
                'That share', krafty_internal.percent(new_share), krafty_internal.percent(old_share)
            )
        end
    ) as evidence
from tested
qualify 1 = row_number() over (partition by pair, country_code, side order by since_year desc);
