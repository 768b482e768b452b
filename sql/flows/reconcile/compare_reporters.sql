-- A reporter's record is how far its figures differ from its partners', on average, in this year
-- and (by halves) earlier ones. Two countries are compared by their records with everyone else,
-- since their own dispute can't say which of them is wrong.
insert into krafty_internal.reliability_leads
with pairs as (
    select year, exporter_code, importer_code, n_compared, coalesce(gaps, 0) as gaps
    from pair_totals
    where exporter_quantity + exporter_value_usd > 0 and importer_quantity + importer_value_usd > 0
),

yearly as (
    select year, exporter_code, importer_code, sum(n_compared) as n_compared, sum(gaps) as gaps
    from pairs
    group by year, grouping sets ((exporter_code, importer_code), exporter_code, importer_code, ())
),

-- A null code stands for every country.
records as (
    select
        year,
        exporter_code,
        importer_code,
        sum(n_compared * 2 ^ (year - 2000)) over earlier / 2 ^ (year - 2000) as n_compared,
        sum(gaps * 2 ^ (year - 2000)) over earlier / 2 ^ (year - 2000) as gaps
    from yearly
    window earlier as (partition by exporter_code, importer_code order by year)
),

compared as (
    select
        pair.year,
        pair.exporter_code,
        pair.importer_code,
        reliability_prior * world.gaps / world.n_compared as prior_gaps,
        (seller.gaps - pair.gaps + prior_gaps)
            / (seller.n_compared - pair.n_compared + reliability_prior) as exporter_gap,
        (buyer.gaps - pair.gaps + prior_gaps)
            / (buyer.n_compared - pair.n_compared + reliability_prior) as importer_gap
    from records as pair
    join (from records where importer_code is null) as seller
        on seller.year = pair.year and seller.exporter_code = pair.exporter_code
    join (from records where exporter_code is null) as buyer
        on buyer.year = pair.year and buyer.importer_code = pair.importer_code
    join (from records where exporter_code is null and importer_code is null) as world
        on world.year = pair.year
    cross join krafty_internal.limits
    where world.n_compared > 0
)

-- Rounding hides the order in which the sums were taken.
select year, exporter_code, importer_code, round(importer_gap - exporter_gap, 4)
from compared
order by year, exporter_code, importer_code;
