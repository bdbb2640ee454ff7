"""Chart review in the browser."""
