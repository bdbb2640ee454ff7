"""Chart review in the browser: a local web app with server-rendered pages."""
