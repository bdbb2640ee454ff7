"""A patient's whole record as plain data, for charts and audits to show."""
