-- The rows of settled_routes for the items in $members, added up, with the countries in
-- $merged_members counted as those in $merged_codes. Each member is settled by itself first, so
-- that a gap in one is held like any other silence.
with reports as (
    select
        item_code,
        year,
        exporter_code,
        importer_code,
        case when $reported_by <> 'importer' then krafty_internal.in_figure(
            $figure,
            exporter_tonnes, exporter_value_usd, exporter_head_count, exporter_other_quantity
        ) end as exporter_amount,
        case when $reported_by <> 'exporter' then krafty_internal.in_figure(
            $figure,
            importer_tonnes, importer_value_usd, importer_head_count, importer_other_quantity
        ) end as importer_amount,
        krafty_internal.believed(exporter_amount, $measure, is_exporter_wrong, suspect_measure)
            as by_exporter,
        krafty_internal.believed(importer_amount, $measure, is_importer_wrong, suspect_measure)
            as by_importer,
        krafty_internal.reconcile(by_exporter, by_importer, prefers_exporter) as amount
    from krafty_internal.judged_flows
    where item_code in $members::integer[]
        and (exporter_amount > 0 or importer_amount > 0)
),

years as (
    select distinct year from reports where amount > 0
),

silences as (
    select item_code, country_code, side, last_reported_year, max(year) as last_silent_year
    from krafty_internal.silent_sides($members::integer[], $measure)
    group by all
),

doubts as (
    select item_code, min(year) - 1 as year, exporter_code, importer_code, max(year) as doubted_year
    from (
        select
            *,
            year - row_number()
                over (partition by item_code, exporter_code, importer_code order by year) as spell
        from krafty_internal.suspects
        where item_code in $members::integer[] and measure in ($measure, 'both')
    )
    group by item_code, exporter_code, importer_code, spell
),

-- A route is out of sight while every end that reported it is silent, or its figure is in doubt.
lost as (
    select
        reports.*,
        doubted_year,
        greatest(doubted_year, least(
            case when by_exporter > 0 then coalesce(seller.last_silent_year, year) end,
            case when by_importer > 0 then coalesce(buyer.last_silent_year, year) end
        )) as last_unseen_year
    from reports
    left join doubts using (item_code, year, exporter_code, importer_code)
    left join (from silences where side = 'export') as seller
        on seller.item_code = reports.item_code
        and seller.country_code = exporter_code
        and seller.last_reported_year = year
    left join (from silences where side = 'import') as buyer
        on buyer.item_code = reports.item_code
        and buyer.country_code = importer_code
        and buyer.last_reported_year = year
    where amount > 0 and last_unseen_year > year
),

-- It comes back into sight if the other end starts to report it.
unseen as (
    select
        years.year,
        lost.exporter_code,
        lost.importer_code,
        lost.amount as unobserved_amount,
        case when years.year - lost.year <= hold_years then lost.amount end as held_amount,
        years.year <= doubted_year as is_suspect
    from lost
    join years on years.year > lost.year and years.year <= last_unseen_year
    cross join krafty_internal.limits
    left join (from reports where amount > 0) as later
        on later.item_code = lost.item_code
        and later.year = years.year
        and later.exporter_code = lost.exporter_code
        and later.importer_code = lost.importer_code
    qualify years.year < min(coalesce(later.year, last_unseen_year + 1))
        over (partition by lost.item_code, lost.year, lost.exporter_code, lost.importer_code)
),

parts as (
    select
        year, exporter_code, importer_code, amount, exporter_amount, importer_amount,
        coalesce(amount, 0) = 0 as is_suspect
    from reports
    semi join years using (year)
    union all by name
    select unseen.*
    from unseen
    -- A state that has ended is not out of sight.
    semi join krafty_internal.country_years as seller
        on seller.country_code = exporter_code and seller.year = unseen.year
    semi join krafty_internal.country_years as buyer
        on buyer.country_code = importer_code and buyer.year = unseen.year
),

merged as (
    select * replace (
        krafty_internal.trader(exporter_code, $merged_members, $merged_codes) as exporter_code,
        krafty_internal.trader(importer_code, $merged_members, $merged_codes) as importer_code
    )
    from parts
)

select
    year,
    exporter_code,
    importer_code,
    coalesce(krafty_internal.exact_sum(amount), 0) as amount,
    coalesce(krafty_internal.exact_sum(held_amount), 0) as held_amount,
    coalesce(krafty_internal.exact_sum(unobserved_amount), 0) as unobserved_amount,
    krafty_internal.exact_sum(exporter_amount) as exporter_amount,
    krafty_internal.exact_sum(importer_amount) as importer_amount,
    coalesce(bool_or(is_suspect), false) as is_suspect
from merged
where exporter_code <> importer_code
group by year, exporter_code, importer_code
order by year, exporter_code, importer_code;
