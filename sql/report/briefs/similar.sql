-- The countries that trade most like one country, or like each.
from similar_countries($country, in_year := $year) where rank <= $most;
