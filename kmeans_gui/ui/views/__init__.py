"""The central tabs, one module each."""
