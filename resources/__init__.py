"""The icon, the sample tables and other files that ship with the app."""
