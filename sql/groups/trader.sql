-- The code that a country trades under, when each of `members` is merged into its entry in `codes`.
create or replace macro krafty_internal.trader(country_code, members, codes) as
coalesce((codes::integer[])[list_position(members::integer[], country_code)], country_code);
