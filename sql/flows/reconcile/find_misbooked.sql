-- Trade booked to the wrong country. Over all items, a reporter's steady partner vanishes, and
-- about the same amount turns up with a country that has never traded a twentieth as much with
-- the whole world. Both the flows that appeared and those that vanished are in doubt.
insert into doubts
with limits as (
    from krafty_internal.limits, krafty_internal.flow_limits
),

pairs as (
    select
        measure, year, 'export' as side,
        exporter_code as country_code, importer_code as partner_code,
        by_exporter as own, greatest(by_exporter, by_importer) as amount
    from pair_totals
    union all
    select
        measure, year, 'import', importer_code, exporter_code,
        by_importer, greatest(by_exporter, by_importer)
    from pair_totals
),

partner_totals as (
    select measure, year, side, partner_code, sum(amount) as amount
    from pairs
    group by all
),

partner_bests as (
    select measure, side, partner_code, now.year, now.amount, max(past.amount) as best_amount
    from partner_totals as now
    join partner_totals as past using (measure, side, partner_code)
    cross join limits
    where now.year - past.year between 1 and recent_years
    group by all
    having 2 * count(*) > min(recent_years)
),

appeared as (
    select pairs.*
    from pairs
    join partner_bests using (measure, year, side, partner_code)
    cross join limits
    -- If others sell there too, it is a new market, or a new state.
    where own > unbelievable_rise * greatest(best_amount, partner_bests.amount - pairs.amount)
),

vanished as (
    select
        measure,
        side,
        country_code,
        appeared.year,
        appeared.partner_code as wrong_code,
        past.partner_code as right_code,
        max(past.own) filter (past.year = appeared.year - 1) as last_amount,
        abs(ln(last_amount / appeared.own)) as mismatch
    from appeared
    join pairs as past using (measure, side, country_code)
    cross join limits
    where appeared.year - past.year between 0 and recent_years and past.own > 0
    group by measure, side, country_code, appeared.year, wrong_code, right_code, appeared.own
    having 2 * count(*) > min(recent_years)
        and max(past.year) < appeared.year
        and mismatch < ln(min(agreement_factor))
),

swaps as (
    select vanished.*, wrong.short_name as wrong_name, meant.short_name as right_name
    from vanished
    join krafty_internal.areas as wrong on wrong.country_code = wrong_code
    join krafty_internal.areas as meant on meant.country_code = right_code
    where vanished.year <= coalesce(meant.last_year, vanished.year)
    qualify row_number() over (
        partition by measure, side, vanished.country_code, year, wrong_code
        order by mismatch, right_code
    ) = 1
),

affected as (
    select *, year as booked_year, wrong_code as partner_code from swaps
    union all
    select *, year - 1, right_code from swaps
)

select
    measure,
    item_code,
    affected.year,
    side,
    country_code,
    partner_code,
    -- A partner's figure of the same size is a copy of the error.
    partner_code = wrong_code and coalesce(agreement_factor * mirror >= own, false),
    'The ' || side || 'er seems to have booked its trade with ' || right_name || ' to '
        || wrong_name || '.'
from reports
join affected using (measure, side, country_code, partner_code)
cross join limits
where reports.year = booked_year and own > 0;
