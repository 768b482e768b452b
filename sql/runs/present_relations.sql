-- One row per table, view and macro of the file in krafty's two schemas, the user's own included.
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
    case schema_name when 'main' then lower(name) else schema_name || '.' || name end as full_name,
    kind,
    comment is not null as is_described
from relations
where database_name = current_database() and schema_name in ('main', 'krafty_internal');
