"""Extracts as hospitals hand them over, to the native tables.

`formats` turns bytes into rows, `layouts` says which table and column is which, `cleaning` copies each source to
Parquet parts, and `merging` joins the parts of each table. `staging` runs these steps.
"""
