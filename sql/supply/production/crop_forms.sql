-- One row per item that is another form of a crop, with the tonnes of the crop in a tonne of it.
-- Rice is counted milled. The yields are the world averages of FAO's Technical Conversion Factors
-- for Agricultural Commodities, as the FABIO project lists them (tcf_sua_world_averages.csv). For
-- sugar that has only an upper limit, 0.935, so the trade's customary 0.92 stands in.
create or replace view krafty_internal.crop_forms as
from (values
    (27, 30, 0.67::double),  -- paddy
    (28, 30, 0.87),  -- husked rice, which is 0.77 of its paddy
    (29, 30, 1),  -- rice milled from imported husked rice
    (31, 30, 1),  -- milled rice
    (32, 30, 1),  -- broken rice
    (164, 162, 1 / 0.92),  -- refined sugar, as raw
    (243, 242, 1 / 0.7),  -- shelled groundnuts, as in shell
    (870, 867, 1 / 0.71),  -- boneless beef, as carcass
    (1038, 1035, 1 / 0.73)  -- boneless pork, as carcass
) as listed (item_code, crop_code, factor);
