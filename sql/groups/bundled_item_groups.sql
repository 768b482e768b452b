-- One row per group of items that krafty knows, by FAO's item codes. Weights are added only among
-- goods at about the same stage of processing: a tonne of milk is no tonne of cheese.
create or replace view krafty_internal.bundled_item_groups as
from (values
    (1000001, 'Cereals', ['cereal', 'grain', 'grains'], true,
        [15, 27, 28, 29, 30, 31, 32, 44, 56, 71, 75, 79, 83, 89, 92, 94, 97, 101, 103, 108]),
    (1000002, 'All rice', ['rice'], true, [27, 28, 29, 30, 31, 32]),
    (1000003, 'Meat', ['meats', 'all meat'], true,
        [867, 870, 872, 874, 875, 877, 947, 977, 1017, 1035, 1038, 1039, 1041, 1042, 1058, 1061,
        1069, 1073, 1080, 1089, 1097, 1108, 1127, 1141, 1163, 1164, 1166, 1172]),
    (1000004, 'Pork', ['pigmeat', 'pig meat'], true, [1035, 1038, 1039, 1041, 1042]),
    (1000005, 'Beef', ['bovine meat'], true, [867, 870, 872, 874, 875, 947]),
    (1000006, 'Poultry', ['poultry meat'], true, [1058, 1061, 1069, 1073, 1080]),
    (1000007, 'Dairy', ['dairy products'], false,
        [882, 885, 886, 887, 888, 889, 890, 891, 892, 893, 894, 895, 896, 897, 898, 899, 900, 901,
        903, 904, 905, 907, 908, 909, 910, 953, 982, 983, 984, 1021, 1022]),
    (1000008, 'Cheese', ['cheeses'], true, [901, 904, 905, 907, 984, 1021]),
    (1000009, 'Oilseeds', ['oilseed', 'oil seeds'], true,
        [236, 242, 243, 251, 256, 263, 265, 267, 270, 275, 280, 289, 292, 296, 299, 311, 312, 329,
        333, 336, 339]),
    (1000010, 'Vegetable oils', ['vegetable oil', 'veg oils'], true,
        [36, 60, 237, 244, 252, 257, 258, 261, 264, 266, 268, 271, 274, 276, 278, 281, 290, 293,
        297, 313, 331, 334, 340]),
    (1000011, 'Oilcakes', ['oilcake', 'oil meals'], true,
        [37, 61, 238, 245, 253, 259, 269, 272, 282, 291, 294, 314, 332, 335, 338, 341]),
    (1000012, 'Sugar', ['all sugar'], true, [162, 163, 164]),
    (1000013, 'Fruit', ['fruits', 'fresh fruit'], true,
        [486, 489, 490, 495, 497, 507, 512, 515, 521, 523, 526, 530, 531, 534, 536, 541, 544, 547,
        549, 550, 552, 554, 558, 560, 567, 568, 569, 571, 572, 574, 577, 587, 591, 592, 600, 603,
        619]),
    (1000014, 'Vegetables', ['vegetable', 'fresh vegetables'], true,
        [358, 366, 367, 372, 373, 388, 393, 394, 397, 399, 401, 402, 403, 406, 407, 414, 417, 420,
        423, 426, 430, 446, 449, 463]),
    (1000015, 'Pulses', ['pulse'], true, [176, 181, 187, 191, 195, 197, 201, 203, 205, 210, 211]),
    -- No list means every item of the source.
    (1000016, 'All food and farm trade', ['all', 'food', 'all food', 'agriculture'], false, null)
) as listed (group_code, name, aliases, adds_weights, member_codes);
