"""The central tabs, and the layers they draw with."""
