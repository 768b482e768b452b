-- One row per relation that version 2 made in krafty_internal. Any other there is the user's.
select unnest([
    'adjusted_rand_index', 'areas', 'asked_item', 'asked_pair', 'believed', 'brief_year',
    'bundled_country_groups', 'bundled_item_groups', 'catalogue', 'cluster_events', 'cluster_links',
    'clustered_routes', 'counted_members', 'country_moves', 'country_years', 'current_assignments',
    'current_source', 'describe_change', 'describe_company', 'describe_successions',
    'describe_unseen', 'earlier_clusters', 'exact_sum', 'figure', 'figure_for', 'fit_clusters',
    'fit_countries', 'fit_cross_years', 'fit_screes', 'fit_years', 'forebears', 'format', 'gap',
    'hubs', 'in_figure', 'is_disputed', 'issued_cluster_ids', 'item_aliases', 'item_measures',
    'item_members', 'item_names', 'item_pins', 'item_settings', 'item_totals', 'judge_countries',
    'judged_flows', 'known_amount', 'known_sum', 'lapse', 'later_clusters', 'limits',
    'measured_flows', 'merged_countries', 'move_causes', 'movement', 'named_countries',
    'pair_changes', 'pair_clusters', 'pair_figures', 'pair_list', 'pair_memberships',
    'pair_partners', 'pair_reports', 'pair_routes', 'pair_sides', 'pair_successions', 'pair_years',
    'pairs_alike', 'partner_shares', 'past_assignments', 'percent', 'precedents', 'quantity',
    'reconcile', 'reliability_leads', 'reported_flows', 'route_movement', 'sentence',
    'settled_items', 'settled_routes', 'settled_years', 'share_movement', 'share_of', 'shocks',
    'sided_routes', 'silent_sides', 'source_sides', 'source_years', 'subject_definitions',
    'successive_cluster_changes', 'successive_country_changes', 'successive_year_changes',
    'summary', 'suspects', 'tally', 'trader', 'trader_sides', 'unspecified_flows', 'weigh_sides',
    'with_article', 'with_former_states', 'withheld_sides', 'yearly_mean', 'yearly_structure'
]);
