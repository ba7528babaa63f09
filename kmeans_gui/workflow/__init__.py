"""The application without Qt: a table and settings become a result."""
