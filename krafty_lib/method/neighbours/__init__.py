"""KRAFTY for views that agree more than their own clusters explain: on rows' neighbourhoods."""
