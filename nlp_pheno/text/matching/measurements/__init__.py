"""The values of a measurement: which numbers belong to its name, with unit, comparator and side."""
