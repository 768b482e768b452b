-- One row per table, view and macro of the file in the schemas that krafty uses, the user's own included.
with relations as (
    select database_name, schema_name, table_name as name, 'table' as kind, comment
    from duckdb_tables()
    union all
    select database_name, schema_name, view_name, 'view', comment
    from duckdb_views()
    union all
    select
        database_name,
        schema_name,
        function_name,
        case function_type when 'table_macro' then 'macro table' else 'macro' end,
        comment
    from duckdb_functions()
    where not internal
)

select distinct
    case schema_name when 'main' then '' else schema_name || '.' end || lower(name) as full_name,
    kind,
    schema_name = 'main' as is_in_main,
    comment is not null as is_described
from relations
where database_name = current_database()
    and schema_name in ('main', 'krafty_internal', 'krafty_own')
    and not contains(name, '.');
