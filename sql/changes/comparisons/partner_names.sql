-- One row per country: its name inside a sentence, and its last year if it has ended.
create or replace view krafty_internal.partner_names as
select
    country_code as partner_code,
    krafty_internal.with_article(short_name) as partner,
    last_year as ended_in
from krafty_internal.areas;
