"""Everything the user chose about how to cluster, in the user's terms."""

from dataclasses import dataclass, field

from kmeans_gui.core.settings import Settings

Centers = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, eq=False)
class Recipe:
    """The engine's settings, and a start of the user's own if there is one.

    `settings.init` is always a name. `start_centers`, in the file's units, or `start_labels`, the name
    of a column or a file, overrule it.
    """

    settings: Settings = field(default_factory=Settings)
    start_centers: Centers | None = None
    start_labels: str | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self._choices() == other._choices()

    def _choices(self) -> tuple[object, ...]:
        return vars(self.settings), self.start_centers, self.start_labels
