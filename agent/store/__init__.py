"""The only code that knows Redis keys, and the private server that holds them."""
