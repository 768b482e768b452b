-- Which wheat routes grew or shrank most from 2010 to 2023, and what did that mean to the buyer?
select
    exporter,
    importer,
    round(comparable_change) as change_in_tonnes,
    round(100 * from_comparable_share_of_imports) as percent_of_imports_2010,
    round(100 * to_comparable_share_of_imports) as percent_of_imports_2023
from compare_flows(15, 2010, 2023)
where comparable_change is not null
order by abs(comparable_change) desc, exporter, importer
limit 15;
