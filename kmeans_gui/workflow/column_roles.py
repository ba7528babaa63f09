"""The word for what a column is used for."""

from collections import defaultdict

from kmeans_gui.tables.options import Selection


def roles_of(selection: Selection) -> dict[str, str]:
    """Gives "feature", "reference" or "unused" for the name of any column."""
    roles = defaultdict(lambda: "unused", dict.fromkeys(selection.features, "feature"))
    if selection.reference is not None:
        roles[selection.reference] = "reference"
    return roles
