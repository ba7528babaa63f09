"""The k-means engine: arrays in, arrays out."""
