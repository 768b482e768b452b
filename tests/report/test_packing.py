import base64
import json
import math
import zlib

import pytest

from krafty_lib.report.pages.rendering import pack


def test_packed_data_comes_back_as_it_was():
    data = {"names": ["Côte d'Ivoire", "</script>", "NaN", "Infinity"], "amounts": [0.1, None, 3]}
    assert json.loads(zlib.decompress(base64.b64decode(pack(data)))) == data


@pytest.mark.parametrize("amount", [math.nan, math.inf, -math.inf])
def test_an_amount_that_is_no_number_is_refused(amount):
    with pytest.raises(ValueError, match="column"):
        pack({"amounts": [1.0, amount]})
