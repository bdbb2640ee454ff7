"""Gathering what audits, reports and exports show."""
