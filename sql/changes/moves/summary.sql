-- Sums up one comparison's rows of judge_countries, as a struct of year_changes' measures.
create or replace macro krafty_internal.summary(
    old_id, new_id, how, judged, redirected, compared, observed, unobserved
) as {
    'from_n_clusters': count(distinct old_id)::integer,
    'to_n_clusters': count(distinct new_id)::integer,
    'ari': krafty_internal.adjusted_rand_index(
        krafty_internal.pairs_alike(old_id || '/' || new_id),
        krafty_internal.pairs_alike(case when new_id is not null then old_id end),
        krafty_internal.pairs_alike(case when old_id is not null then new_id end),
        count(old_id + new_id) * (count(old_id + new_id) - 1)
    ),
    'n_stayed': count_if(how = 'stayed')::integer,
    'n_moved': count_if(how = 'moved')::integer,
    'n_confirmed': count_if(how = 'moved' and judged = 'confirmed')::integer,
    'n_uncertain': count_if(how = 'moved' and judged = 'uncertain')::integer,
    'n_reporting_gap': count_if(how = 'moved' and judged = 'reporting_gap')::integer,
    'n_entered': count_if(how = 'entered')::integer,
    'n_left': count_if(how = 'left')::integer,
    'redirected_share':
        krafty_internal.exact_sum(redirected) / nullif(krafty_internal.exact_sum(compared), 0),
    'unobserved_share': krafty_internal.exact_sum(unobserved)
        / nullif(krafty_internal.exact_sum(observed + unobserved), 0),
    'n_pending': count_if(how = 'moved' and judged = 'pending')::integer
};
