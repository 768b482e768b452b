-- One row per pair of years, territory and side: how its trade changed like for like, and how
-- much of the published change is an artefact of who reported.
-- `partners` names a relation like pair_partners' result.
create or replace macro krafty_internal.side_changes(partners) as table
with summed as (
    select
        from_year,
        to_year,
        country_code,
        side,
        max(from_published_total) as from_published,
        max(to_published_total) as to_published,
        max(from_comparable_total) as from_comparable,
        max(to_comparable_total) as to_comparable,
        max(unobserved_total) as unobserved,
        krafty_internal.exact_sum(artefact) as artefact,
        round(krafty_internal.exact_sum(abs(to_share - from_share)) / 2, 6) as partner_shift
    from query_table(partners)
    group by all
)

select
    *,
    least(from_comparable, to_comparable) as amount_compared,
    coalesce(partner_shift * amount_compared, 0) as amount_redirected
from summed;
