-- One row per side and KRAFTY cluster of an item's two years taken jointly, of the countries that
-- traded on that side in both, with the partner that most of them had in both.
with kept as materialized (
    select side, country_code, year, partner_code, amount
    from krafty_internal.sided_routes
    where item_code = $item and year in ($from_year, $to_year) and amount > 0
),

members as materialized (
    select side, krafty_cluster, mase_cluster, country_code
    from krafty_internal.fit_cross_years
    semi join (
        select side, country_code from kept group by all having count(distinct year) = 2
    ) using (side, country_code)
    where item_code = $item and from_year = $from_year and to_year = $to_year
),

partners as (
    select side, krafty_cluster, short_name, count(*) as n_sharing
    from (
        select side, country_code, partner_code, sum(amount) as size
        from kept
        group by all
        having count(*) = 2
    )
    join members using (side, country_code)
    join krafty_internal.areas on areas.country_code = partner_code
    group by side, krafty_cluster, short_name
    qualify row_number() over (
        partition by side, krafty_cluster order by n_sharing desc, sum(size) desc, short_name
    ) = 1
)

select
    side,
    list(country_code order by country_code) as codes,
    count(distinct mase_cluster) as n_mase_groups,
    case
        when n_sharing > 1 or n_sharing = count(*)
            then format('{} ({} of {})', short_name, n_sharing, count(*))
        else 'None'
    end as shared
from members
left join partners using (side, krafty_cluster)
group by side, krafty_cluster, short_name, n_sharing
order by side, len(codes) desc, krafty_cluster;
