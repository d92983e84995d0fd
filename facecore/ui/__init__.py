"""The dashboard's parts: visitor state, caches, charts and browser components."""
