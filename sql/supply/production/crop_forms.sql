-- One row per item that is another form of a crop, with the tonnes of the crop in a tonne of it.
-- Rice is counted milled. The factors are customary yields of milling, refining and boning.
create or replace view krafty_internal.crop_forms as
from (values
    (27, 30, 0.67::double),  -- paddy
    (28, 30, 0.87),  -- husked rice
    (29, 30, 1),  -- rice milled from imported husked rice
    (31, 30, 1),  -- milled rice
    (32, 30, 1),  -- broken rice
    (164, 162, 1.087),  -- refined sugar, as raw
    (243, 242, 1.43),  -- shelled groundnuts, as in shell
    (870, 867, 1.3),  -- boneless beef, as carcass
    (1038, 1035, 1.3)  -- boneless pork, as carcass
) as listed (item_code, crop_code, factor);
