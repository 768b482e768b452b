-- A reporter's record is how far its figures differ from its partners', on average, in this year
-- and (by halves) recent ones. Two countries are compared by their records with everyone else,
-- since their own dispute can't say which of them is wrong.
insert into krafty_internal.trusted_exporters
with remembered as (
    select
        year + age as year,
        exporter_code,
        importer_code,
        sum(n_compared / 2 ^ age) as n_compared,
        coalesce(sum(gaps / 2 ^ age), 0) as gaps
    from pair_totals
    cross join (select unnest(range(recent_years))::integer as age from krafty_internal.limits)
    where exporter_quantity + exporter_value_usd > 0 and importer_quantity + importer_value_usd > 0
    group by 1, 2, 3
),

records as (
    select
        *,
        reliability_prior * sum(gaps) over world / sum(n_compared) over world as prior_gaps,
        (sum(gaps) over seller - gaps + prior_gaps)
            / (sum(n_compared) over seller - n_compared + reliability_prior) as exporter_gap,
        (sum(gaps) over buyer - gaps + prior_gaps)
            / (sum(n_compared) over buyer - n_compared + reliability_prior) as importer_gap
    from remembered
    cross join krafty_internal.limits
    window
        world as (partition by year),
        seller as (partition by year, exporter_code),
        buyer as (partition by year, importer_code)
)

select year, exporter_code, importer_code
from records
semi join krafty_internal.source_years using (year)
where isfinite(prior_gaps) and exporter_gap + reliability_margin < importer_gap
order by all;
