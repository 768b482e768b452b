-- The countries listed, and the former states that lay wholly among them. So the EU holds
-- Belgium-Luxembourg and Czechoslovakia, and their end changes nothing in its trade.
create or replace macro krafty_internal.with_former_states(listed_codes) as (
    select list(country_code order by country_code)
    from krafty_internal.areas
    where list_contains(listed_codes, country_code) or list_has_all(listed_codes, successor_codes)
);
