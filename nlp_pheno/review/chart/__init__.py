"""One patient's chart, as the page shows it."""
