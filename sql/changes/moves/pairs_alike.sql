-- How many ordered pairs of rows have the same label; rows with none aren't counted.
create or replace macro krafty_internal.pairs_alike(label) as
list_dot_product(map_values(histogram(label))::double[], map_values(histogram(label))::double[])
- count(label);
