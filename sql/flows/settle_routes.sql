-- The rows of settled_routes for the items in $members, added up, with the countries in
-- $merged_members counted as those in $merged_codes. Each member is settled by itself first, so
-- that a gap in one is held like any other silence.
with members as (
    select unnest($members::integer[]) as item_code
),

merges as (
    select
        unnest($merged_members::integer[]) as member_code,
        unnest($merged_codes::integer[]) as country_code
),

reports as (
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
        krafty_internal.reconcile(by_exporter, by_importer, prefers_exporter := prefers_exporter) as amount,
        coalesce(amount, 0) = 0 and greatest(exporter_amount, importer_amount) > 0 as is_suspect
    from krafty_internal.judged_flows
    where item_code in (from members)
),

years as (
    select year, lead(year) over (order by year) as next_year
    from (select distinct year from reports where amount > 0)
),

-- What can't be seen in a year: all of a silent side, and any one route that is in doubt.
silences as (
    select item_code, year, country_code, side
    from krafty_internal.silent_sides
    where item_code in (from members) and measure = $measure
),

doubts as (
    select item_code, year, exporter_code, importer_code
    from krafty_internal.suspects
    where item_code in (from members)
),

-- Routes that have trade in one year and no believable figure in the next.
lost as (
    select reports.*, years.next_year
    from reports
    join years using (year)
    anti join (from reports where amount is not null) as later
        on later.item_code = reports.item_code
        and later.year = years.next_year
        and later.exporter_code = reports.exporter_code
        and later.importer_code = reports.importer_code
    where amount > 0
),

-- The first year in which each can be seen again: an end that had reported it is back.
lost_years as (
    select
        lost.item_code,
        lost.exporter_code,
        lost.importer_code,
        lost.year as seen_year,
        lost.amount,
        years.year,
        later.amount is null and (
            doubts.year is not null
            or (coalesce(lost.by_exporter, 0) = 0 or seller.year is not null)
            and (coalesce(lost.by_importer, 0) = 0 or buyer.year is not null)
        ) as is_unseen
    from lost
    join years on years.year > lost.year
    left join reports as later
        on later.item_code = lost.item_code and later.year = years.year
        and later.exporter_code = lost.exporter_code and later.importer_code = lost.importer_code
    left join doubts
        on doubts.item_code = lost.item_code and doubts.year = years.year
        and doubts.exporter_code = lost.exporter_code and doubts.importer_code = lost.importer_code
    left join (from silences where side = 'export') as seller
        on seller.item_code = lost.item_code and seller.year = years.year
        and seller.country_code = lost.exporter_code
    left join (from silences where side = 'import') as buyer
        on buyer.item_code = lost.item_code and buyer.year = years.year
        and buyer.country_code = lost.importer_code
    where lost.next_year is not null
),

unseen as (
    from lost_years
    qualify bool_and(is_unseen)
        over (partition by item_code, exporter_code, importer_code, seen_year order by year)
),

parts as (
    select year, exporter_code, importer_code, amount, exporter_amount, importer_amount, is_suspect
    from reports
    semi join years using (year)
    where amount > 0 or is_suspect
    union all by name
    select
        year,
        exporter_code,
        importer_code,
        amount as unobserved_amount,
        case when year - seen_year <= limits.hold_years then amount end as held_amount
    from unseen
    cross join krafty_internal.flow_limits as limits
    -- A state that has ended is not silent.
    where (exporter_code, year) in (select (country_code, year) from krafty_internal.country_years)
        and (importer_code, year) in (select (country_code, year) from krafty_internal.country_years)
)

select
    year,
    coalesce(seller.country_code, parts.exporter_code) as exporter_code,
    coalesce(buyer.country_code, parts.importer_code) as importer_code,
    coalesce(krafty_internal.exact_sum(amount), 0) as amount,
    coalesce(krafty_internal.exact_sum(held_amount), 0) as held_amount,
    coalesce(krafty_internal.exact_sum(unobserved_amount), 0) as unobserved_amount,
    krafty_internal.exact_sum(exporter_amount) as exporter_amount,
    krafty_internal.exact_sum(importer_amount) as importer_amount,
    coalesce(bool_or(is_suspect), false) as is_suspect
from parts
left join merges as seller on seller.member_code = parts.exporter_code
left join merges as buyer on buyer.member_code = parts.importer_code
where coalesce(seller.country_code <> buyer.country_code, true)
group by 1, 2, 3
order by 1, 2, 3;
