-- One row per relation that version 1 made in krafty_internal. Any other there is the user's.
select unnest([
    'areas', 'catalogue', 'cluster_events', 'clustered_routes', 'clustered_sides', 'country_moves',
    'country_years', 'current_assignments', 'current_source', 'describe_sides',
    'describe_successions', 'exact_sum', 'fit_clusters', 'fit_countries', 'fit_cross_years',
    'fit_screes', 'fit_years', 'format', 'give_verdicts', 'is_disputed', 'issued_cluster_ids',
    'item_measures', 'item_settings', 'item_silences', 'judge_countries', 'match_clusters',
    'measured_flows', 'name_cluster_changes', 'name_country_changes', 'one_pair',
    'pair_memberships', 'pair_partners', 'pair_routes', 'pair_territories', 'partner_shares',
    'past_assignments', 'percent', 'quantity', 'reconcile', 'refuse_unanalysed', 'reported_flows',
    'reporters', 'routes', 'side_changes', 'side_crossings', 'side_findings', 'source_years',
    'successive_cluster_changes', 'successive_country_changes', 'summarise_changes'
]);
