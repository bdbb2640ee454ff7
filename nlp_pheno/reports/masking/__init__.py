"""Small-cell suppression: no count from 1 to 10 can be read from a report, or worked out from it."""
