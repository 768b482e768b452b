-- A shock's badge. A shock can be large for its item and slight for its country, so the words claim
-- only its direction.
create or replace macro krafty_internal.shock_label(of_kind, on_side) as
case
    when of_kind = 'switch' then case on_side when 'export' then 'New buyers' else 'New suppliers' end
    else case on_side when 'export' then 'Exports' else 'Imports' end
        || case of_kind when 'surge' then ' rose' else ' fell' end
end;
