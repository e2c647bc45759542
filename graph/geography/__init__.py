"""The Earth, as far as storms need it: coasts, countries, towns and distances.

tools/make_geography.py makes the data files, from Natural Earth (public domain) and GeoNames (CC BY 4.0).
"""
