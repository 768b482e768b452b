-- One row per everyday name, in lower case, that means one item or group above all.
create or replace view krafty_internal.item_aliases as
from (values
    (56, 'corn'), (56, 'maize'), (236, 'soybean'), (236, 'soybeans'), (270, 'canola'),
    (270, 'rapeseed'), (656, 'coffee'), (661, 'cocoa'), (667, 'tea'), (767, 'cotton'),
    (977, 'lamb'), (977, 'mutton'),
    (1058, 'chicken'), (1058, 'chicken meat'), (1062, 'eggs')
) as everyday (item_code, name)
union all
select group_code, lower(unnest([name] || aliases))
from krafty_internal.bundled_item_groups;
