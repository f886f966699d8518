"""The newsieve daemon: crawler, store, service layer, web pages and command line."""
