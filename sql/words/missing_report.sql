-- Why a silent country's figures are missing, in words.
create or replace macro krafty_internal.missing_report(name, in_years, is_in_doubt) as
krafty_internal.with_article(name)
|| case when is_in_doubt then ' has no believable figures for ' else ' didn''t report in ' end
|| in_years;
