-- One row per pair of years, moved country and side: how the country's own change lies against
-- its old and new bloc on that side, since a cluster is made of pairings of the two sides' blocs.
-- A profile is the square roots of partner shares. The axis runs from the old bloc's mean profile
-- to the new one's, with zero for no bloc. `separation` is its squared length, and
-- travel / separation the part of it that the country covered, unobserved routes held still.
-- The arguments name relations like the results of country_moves and pair_partners.
create or replace macro krafty_internal.side_crossings(moves, partners) as table
with members as (
    select
        from_year,
        to_year,
        country_code,
        change,
        unnest(['export', 'export', 'import', 'import']) as side,
        unnest([false, true, false, true]) as is_later,
        unnest([from_export_bloc, to_export_bloc, from_import_bloc, to_import_bloc]) as bloc
    from query_table(moves)
),

summed as (
    select
        from_year,
        to_year,
        side,
        is_later,
        bloc,
        partner_code,
        krafty_internal.exact_sum(
            case when is_later then sqrt(to_published_share) else -sqrt(from_published_share) end
        ) as signed_sum
    from query_table(partners)
    join members using (from_year, to_year, country_code, side)
    where bloc is not null
    group by all
),

-- Of length one, so that loose blocs (as the paper's recipe makes) count like tight ones, and
-- signed, so that the two ends of an axis add up to it.
centres as (
    select
        *,
        signed_sum / sqrt(sum((signed_sum ^ 2)::decimal(38, 18)) over same_bloc) as centre
    from summed
    where signed_sum <> 0
    window same_bloc as (partition by from_year, to_year, side, is_later, bloc)
),

axes as (
    select from_year, to_year, country_code, side, partner_code, sum(centre) as axis
    from members
    join centres using (from_year, to_year, side, is_later, bloc)
    where change = 'moved'
    group by all
)

select
    from_year,
    to_year,
    country_code,
    side,
    krafty_internal.exact_sum(axis * (sqrt(to_held_share) - sqrt(from_held_share))) as travel,
    krafty_internal.exact_sum(axis * axis) as separation
from axes
left join query_table(partners) using (from_year, to_year, country_code, side, partner_code)
group by all;
