"""Tables of text, which ask for a cell only when it is in sight."""
