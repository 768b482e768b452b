-- What version 1's rows need beyond the defaults of new columns.

-- Only FAO's files say who reported. In a user's own table, no rows means no trade.
update krafty_internal.current_source set lists_reports = is_fao_data;
