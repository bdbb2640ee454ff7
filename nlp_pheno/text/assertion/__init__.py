"""Status, time and side of a mention."""
