-- Trade booked to the wrong country. Over all items, a reporter's steady partner vanishes, and
-- about the same amount turns up with a country that has not traded a twentieth as much with the
-- whole world.
insert into misbookings
with pairs as (
    select
        year,
        case $side when 'export' then exporter_code else importer_code end as country_code,
        case $side when 'export' then importer_code else exporter_code end as partner_code,
        case $measure when 'value' then exporter_value_usd else exporter_quantity end as sold,
        case $measure when 'value' then importer_value_usd else importer_quantity end as bought,
        case $side when 'export' then sold else bought end as own,
        greatest(sold, bought) as amount
    from pair_totals
    where amount > 0
),

reporters as (
    select year, country_code, sum(own) as reporter_amount from pairs group by all
),

partners as (
    select year, partner_code, sum(amount) as partner_amount from pairs group by all
),

bests as (
    select partner_code, now.year, now.partner_amount, max(past.partner_amount) as best_amount
    from partners as now
    join partners as past using (partner_code)
    cross join krafty_internal.limits
    where now.year - past.year between 1 and recent_years
    group by all
),

appeared as (
    select pairs.*, best_amount
    from pairs
    join bests using (year, partner_code)
    join reporters using (year, country_code)
    cross join krafty_internal.limits
    -- If others trade there too, it is a new market, or a new state.
    where own > unbelievable_rise * greatest(best_amount, partner_amount - amount)
        and own >= misbooked_share * reporter_amount
),

vanished as (
    select
        country_code,
        appeared.year,
        appeared.partner_code as wrong_code,
        past.partner_code as right_code,
        best_amount,
        abs(ln(arg_max(past.own, past.year) / appeared.own)) as mismatch
    from appeared
    join pairs as past using (country_code)
    cross join krafty_internal.limits
    where appeared.year - past.year between 0 and recent_years and past.own > 0
    group by country_code, appeared.year, wrong_code, right_code, best_amount, appeared.own
    having count(*) = min(recent_years)
        and max(past.year) < appeared.year
        and mismatch < ln(min(agreement_factor))
),

swaps as (
    select
        vanished.*,
        'The ' || $side || 'er seems to have booked its trade with ' || meant.short_name || ' to '
            || wrong.short_name || '.' as reason
    from vanished
    join krafty_internal.areas as wrong on wrong.country_code = wrong_code
    join krafty_internal.areas as meant on meant.country_code = right_code
    where year <= coalesce(meant.last_year, year)
    qualify row_number()
        over (partition by vanished.country_code, year, wrong_code order by mismatch, right_code) = 1
)

-- The error lasts for as long as both signs do.
select
    $measure, $side, swaps.country_code, wrong.year, swaps.year - 1, wrong_code, right_code, reason
from swaps
cross join krafty_internal.limits
join pairs as wrong on wrong.country_code = swaps.country_code and wrong.partner_code = wrong_code
anti join (from pairs where own > 0) as meant
    on meant.country_code = swaps.country_code
    and meant.partner_code = right_code
    and meant.year = wrong.year
where wrong.year >= swaps.year and wrong.own > unbelievable_rise * best_amount
qualify wrong.year - swaps.year
    < row_number() over (partition by swaps.country_code, swaps.year, wrong_code order by wrong.year);
