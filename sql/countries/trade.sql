-- country_brief's rows, for all items or for some.
from country_brief($country, in_year := $year)
where $items::integer[] is null or list_contains($items, item_code);
