-- Fills production from read_production, which has the same columns. Totals of items are left out.
insert into krafty_internal.production
-- A kind is a division of the CPC, such as crops (01), or meat and oils (21).
with listed as (
    select item_code, year, country_code, tonnes, nullif(left(cpc_code, 2), '') as kind
    from read_production
    left join krafty_internal.production_items using (item_code)
    where cpc_code is not null or item_code in (select item_code from krafty_internal.catalogue)
),

-- FAO has no rows for what a country doesn't grow. So a country that lists other items of the kind,
-- and this one in no year, grows none. A gap in a series stays unknown.
not_grown as (
    select item_code, year, country_code, 0 as tonnes
    from (select distinct kind, year, item_code from listed)
    join (select distinct kind, year, country_code from listed) using (kind, year)
    anti join listed using (item_code, country_code)
),

known as (
    select item_code, year, country_code, tonnes from listed
    union all
    from not_grown
),

-- A crop that is listed only in another form, as rice is as paddy.
converted as (
    select crop_code, year, country_code, arg_min(tonnes * factor, item_code)
    from known
    join krafty_internal.crop_forms using (item_code)
    where crop_code not in (select item_code from listed)
    group by all
)

from known
union all
from converted
order by item_code, year, country_code;
