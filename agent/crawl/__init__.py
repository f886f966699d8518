"""From an address to clean, identified entries: one module for each stage, and no knowledge of the store."""
