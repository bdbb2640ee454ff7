"""Visual acuity in notes: its notations, tables and prose."""
