-- country_brief's rows, for all items or for some.
select
    * exclude (world_amount),
    krafty_internal.is_short(coalesce(amount, 0), unobserved_amount) as is_short,
    krafty_internal.is_trivial(
        coalesce(amount, 0) + unobserved_amount,
        sum(coalesce(amount, 0) + unobserved_amount) over (partition by unit),
        world_amount
    ) as is_trivial
from country_brief($country, in_year := $year)
join (select item_code, year, world_amount from krafty_internal.settled_years) using (item_code, year)
where $items::integer[] is null or list_contains($items, item_code)
order by side desc, rank;
