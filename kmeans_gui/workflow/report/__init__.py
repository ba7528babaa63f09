"""The HTML report, and the prose that describes a result."""
