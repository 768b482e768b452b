-- What version 2's rows need beyond the defaults of new columns.

-- An item that was refused for losing its routes stays out until the user accepts the release.
insert into krafty_internal.held_items (item_code, reason, figure)
select item_code, replace(failure, ' If that is right, add --allow-shrink.', ''), figure
from krafty_internal.item_settings
join krafty_internal.settled_items using (item_code)
where failure like '%--allow-shrink%';
