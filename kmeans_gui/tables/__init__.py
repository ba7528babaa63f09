"""Files to tables, tables to matrices, and back."""
