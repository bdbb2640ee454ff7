"""Extracts as hospitals hand them over, to the native tables.

`finding` lists the sources, `recognising` says which table each holds, and `parts` copies each one to Parquet, once.
The `merge_` modules join the parts of each table.
`staging` runs these steps, and skips those whose input has not changed.
"""
