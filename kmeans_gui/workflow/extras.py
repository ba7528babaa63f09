"""The optional columns of an export. Light, so that menus and --help can list them."""

EXTRAS = ("distance", "silhouette")
