-- One row per country and each of the ten that trade most like it, over the analysed items.
-- A country is the square roots of its routes' shares of each item's trade, so units don't matter.
create or replace macro similar_countries(for_country, in_year := null) as table
-- An item that is still of earlier data than the last one clustered would mix two releases.
with items as (
    select item_code
    from krafty_internal.item_settings
    semi join krafty_internal.settled_items using (item_code)
    qualify (source_checksum, reading_options)
        is not distinct from first((source_checksum, reading_options)) over (order by run_id desc)
),

profiles as materialized (
    select
        item_code,
        year,
        side,
        country_code,
        partner_code,
        sqrt((amount + held_amount) / (world_amount + totals.unobserved_amount)) as weight
    from krafty_internal.sided_routes
    semi join items using (item_code)
    semi join krafty_internal.brief_year(in_year) using (year)
    join krafty_internal.settled_years as totals using (item_code, year)
    where amount + held_amount > 0
),

lengths as materialized (
    select country_code, sqrt(sum(weight ^ 2)) as length from profiles group by country_code
),

products as (
    select
        own.year,
        own.country_code,
        other.country_code as similar_code,
        sum(own.weight * other.weight) as product
    from (
        from profiles semi join krafty_internal.named_countries(for_country) using (country_code)
    ) as own
    join profiles as other using (item_code, side, partner_code)
    where other.country_code <> own.country_code
    group by all
)

select
    products.country_code,
    trader.iso3,
    trader.country,
    trader.short_name,
    year,
    similar_code,
    other.short_name as similar_country,
    round(product / own_length.length / other_length.length, 6) as similarity,
    row_number() over (
        partition by products.country_code order by similarity desc, similar_code
    )::integer as rank
from products
join lengths as own_length on own_length.country_code = products.country_code
join lengths as other_length on other_length.country_code = similar_code
join krafty_internal.areas as trader on trader.country_code = products.country_code
join krafty_internal.areas as other on other.country_code = similar_code
qualify rank <= 10
order by trader.country, rank;
