-- The names of the crops in a list of {code, name} that aren't among the codes; null for none.
create or replace macro krafty_internal.missing_crops(crops, counted_codes) as
nullif(array_to_string(
    [crop['name'] for crop in crops if not list_contains(counted_codes, crop['code'])], '; '
), '');
