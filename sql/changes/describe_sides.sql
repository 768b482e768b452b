-- One row per pair of years and country: the row of `findings` for the side that tells its story,
-- totals over both sides, and two sentences. `change_text` gives the like-for-like change, and
-- `gap_text` the route whose published change is most an artefact, and who was silent.
-- The arguments name relations like the results of side_findings, pair_partners and
-- pair_territories.
create or replace macro krafty_internal.describe_sides(
    findings, partners, territories, amount_unit
) as table
with leading_sides as (
    select
        *,
        sum(amount_redirected) over both_sides as total_redirected,
        sum(amount_compared) over both_sides as total_compared,
        sum(unobserved) over both_sides / sum(greatest(from_held, to_held)) over both_sides
            as unobserved_share
    from query_table(findings)
    -- A territory's figures are no one state's.
    anti join (select * from query_table(territories) where has_ended)
        using (from_year, to_year, country_code)
    window both_sides as (partition by from_year, to_year, country_code)
    -- A gap in most of a mover's trade outranks a change in the rest.
    qualify 1 = row_number() over (
        both_sides
        order by
            change = 'moved' and (cause is not null or is_gap and own_share > 0.5) desc,
            change = 'moved' and is_gap and cause is null desc,
            change in ('moved', 'stayed') and has_changed desc,
            size desc,
            side
    )
),

notable as (
    select
        found.*,
        max(shift) as gainer,
        min(shift) as loser,
        max(doubt).code as doubtful_code
    from leading_sides as found
    join (
        select
            from_year,
            to_year,
            country_code,
            side,
            {'by': to_share - from_share, 'code': partner_code, 'was': from_share, 'now': to_share}
                as shift,
            {'artefact': artefact, 'code': partner_code} as doubt
        from query_table(partners)
    ) using (from_year, to_year, country_code, side)
    group by all
),

lapses as materialized (
    select
        from_year,
        to_year,
        country_code,
        side,
        format(
            '{} didn''t report in {}',
            short_name, case when from_has_reported then to_year else from_year end
        ) as lapse
    from (
        select
            *,
            unnest(['export', 'import']) as side,
            unnest([from_reported_exports, from_reported_imports]) as from_has_reported,
            unnest([to_reported_exports, to_reported_imports]) as to_has_reported
        from query_table(territories)
    )
    join krafty_internal.areas using (country_code)
    where from_has_reported <> to_has_reported
)

select
    found.*,
    format(
        'Like for like, its {}s went from {} to {}{}.',
        found.side,
        krafty_internal.quantity(from_comparable, amount_unit),
        krafty_internal.quantity(to_comparable, amount_unit),
        case
            when has_shifted then format(
                '; the share of {} fell from {} to {}, and that of {} rose from {} to {}',
                losing.short_name,
                krafty_internal.percent(loser.was),
                krafty_internal.percent(loser.now),
                gaining.short_name,
                krafty_internal.percent(gainer.was),
                krafty_internal.percent(gainer.now)
            )
            when partner_shift is not null
                then format(', and {} changed partner', krafty_internal.percent(partner_shift))
            else ''
        end
    ) as change_text,
    format(
        'Its published {} {} can''t be compared: {}.',
        case found.side when 'export' then 'exports to' else 'imports from' end,
        doubtful.short_name,
        coalesce(own.lapse, partner.lapse, 'the two years'' figures come from different sides')
    ) as gap_text
from notable as found
left join lapses as own using (from_year, to_year, country_code, side)
left join lapses as partner
    on partner.from_year = found.from_year
    and partner.to_year = found.to_year
    and partner.country_code = doubtful_code
    and partner.side <> found.side
join krafty_internal.areas as gaining on gaining.country_code = gainer.code
join krafty_internal.areas as losing on losing.country_code = loser.code
join krafty_internal.areas as doubtful on doubtful.country_code = doubtful_code;
