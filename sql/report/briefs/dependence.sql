-- One row per country, year and one of the three imports that it depends on most, in words.
-- Without any production figures, its largest imports stand in.
with dependent as (
    from krafty_internal.dependences
    -- Less than this is made up from stocks, or goes unnoticed.
    where import_dependence >= 0.1
        and ($country::integer is null or country_code = $country)
        and ($year::integer is null or year = $year)
),

imports as (
    select
        sides.*,
        unit,
        import_dependence,
        row_number() over (
            partition by country_code, year
            order by rank, unit <> 't', unit, amount + held_amount desc, item_code
        ) as place
    from krafty_internal.trader_sides as sides
    join krafty_internal.item_measures using (item_code)
    left join dependent using (item_code, year, country_code)
    where side = 'import' and amount + held_amount > 0
        and (rank is not null or not exists (from krafty_internal.production_source))
        and ($country::integer is null or country_code = $country)
        and ($year::integer is null or year = $year)
        and ($items::integer[] is null or list_contains($items, item_code))
    qualify place <= 3
)

select
    imports.country_code,
    year,
    item_code,
    item,
    concat_ws(
        ' ',
        case
            when import_dependence is null
                then format('It imports {}.', krafty_internal.quantity(amount + held_amount, unit))
            else format(
                'Net imports are {} of its supply.', krafty_internal.percent(import_dependence)
            )
        end,
        krafty_internal.sentence(format(
            'its main supplier is {}, with {} of imports',
            krafty_internal.with_article(short_name),
            krafty_internal.percent(top_share)
        )),
        case when krafty_internal.is_short(amount, held_amount)
            then 'Unreported routes count at their last known amounts.'
        end
    ) as text
from imports
join krafty_internal.catalogue using (item_code)
join krafty_internal.areas on areas.country_code = top_partner_code
order by imports.country_code, year, place;
