"""One patient's evidence trail, as data, text and a page."""
