"""`KMeans`: the engine behind scikit-learn's conventions, without depending on scikit-learn."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.core import checks, engine, nearest
from kmeans_gui.core.history import Fit, Step
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.settings import Settings
from kmeans_gui.errors import DataError, SettingsError, StudioError


class NotFittedError(StudioError, ValueError, AttributeError):
    """The model was used before `fit`."""


class KMeans:
    """K-means clustering. The data is never scaled, and never changed.

    Parameters
    ----------
    n_clusters : int
        The number of clusters, k. At most the number of distinct rows.
    metric : {"euclidean", "mahalanobis", "mahalanobis-cluster", "gaussian"}
        "mahalanobis" uses the covariance of all the data; "mahalanobis-cluster" each cluster's own,
        re-estimated at every iteration; "gaussian" adds the log determinant of that covariance.
    init : {"k-means++", "random", "farthest", "round-robin", "random-partition"} or array
        A name, (k, d) centres or (n,) labels from 0 to k - 1. Centres, labels and "round-robin" run once
        and keep their own cluster order; otherwise clusters are numbered by size, largest first.
        With "k-means++" the two per-cluster metrics begin from the best Euclidean fit.
    n_init : int or "auto"
        The number of starts, of which the best is kept. "auto" follows from the size of the data.
    max_iter : int
        The most assignment passes in one descent.
    tol : float
        Stop once the squared shift of the centres is at most `tol` times the mean variance of the
        columns. 0 runs until no row moves.
    refine : bool or "auto"
        Search for a better optimum by swapping centres and moving single rows. "auto" refines
        "k-means++" starts only; False gives the textbook algorithm. Under the per-cluster metrics
        only the Euclidean stage is refined.
    random_state : int, numpy Generator, RandomState or None
        The same number always gives the same result, on any number of threads. None draws a new one.
    n_threads : int or None
        None uses every core.

    Attributes
    ----------
    labels_ : (n,) int32
        The cluster of each row, counted from 0.
    cluster_centers_ : (k, d)
    covariances_ : (k, d, d), (1, d, d) for "mahalanobis", None for "euclidean"
    inertia_ : float
        The sum of squared Euclidean distances from rows to their centres, whatever the metric.
    objective_ : float
        What the metric minimises: `inertia_`; the sum of squared Mahalanobis distances; or, for the
        per-cluster metrics, the sum of cluster size times log determinant of covariance.
    n_iter_ : int
        Assignment passes in the winning start's descent, the last one included, refinements apart.
    stop_ : {"converged", "tolerance", "iteration-limit", "cycle"}
    history_ : tuple of Start
        Every start: its `steps` and its final `objective`.
    result_ : Fit
        All of the above, with `sizes`, `best` (the winning start), `n_reached` and `notes`.
    n_features_in_ : int
    feature_names_in_ : (d,) of str
        Only after fitting a DataFrame.

    Examples
    --------
    >>> KMeans(2).fit([[0], [2], [10], [12]]).cluster_centers_.tolist()
    [[1.0], [11.0]]
    """

    def __init__(
        self,
        n_clusters: int = 3,
        *,
        metric: str = "euclidean",
        init: str | ArrayLike = "k-means++",
        n_init: Literal["auto"] | int = "auto",
        max_iter: int = 1000,
        tol: float = 0.0,
        refine: Literal["auto"] | bool = "auto",
        random_state: int | np.random.Generator | np.random.RandomState | None = 0,
        n_threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.refine = refine
        self.random_state = random_state
        self.n_threads = n_threads

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of `X`, an (n, d) array or DataFrame of finite numbers. `y` is ignored."""
        for _ in self.steps(X):
            pass
        return self

    def steps(self, X: ArrayLike) -> Iterator[Step]:
        """Fit, yielding each step of each start as it happens. The model is fitted once they run out."""
        self._keep((yield from engine.fit_steps(X, self._settings())))
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names, object)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """(n,) the nearest cluster of each row."""
        matrix = self._checked(X, checks.as_matrix)  # the model refuses what is not finite, as it goes
        return self.result_.model.predict(matrix, n_threads=self.n_threads)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """(n, k) the distance from each row to every centre, in the model's metric.

        For "gaussian" its square includes the cluster's log determinant less the smallest of them, so
        under every metric the least distance is to the cluster that `predict` gives.
        """
        matrix = self._checked(X)
        return self.result_.model.transform(matrix, n_threads=self.n_threads)

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the inertia of `X`, each row in its predicted cluster: higher is better."""
        matrix = self._checked(X)
        labels = self.result_.model.predict(matrix, n_threads=self.n_threads)
        return -float(
            nearest.own_squares(matrix, self.cluster_centers_, labels, Crew(None, self.n_threads)).sum()
        )

    def fit_predict(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """Fit, and return `labels_`."""
        return self.fit(X).labels_

    def fit_transform(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """Fit, and return `transform(X)`."""
        return self.fit(X).transform(X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Names for the columns of `transform`: kmeans0, kmeans1 and so on."""
        self._require_fitted()
        return np.array([f"kmeans{number}" for number in range(len(self.cluster_centers_))], object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change constructor arguments; they take effect at the next fit."""
        known = self.get_params()
        if unknown := params.keys() - known.keys():
            raise SettingsError(f"KMeans has no parameter {min(unknown)!r}. Choose from {', '.join(known)}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = (f"{name}={text}" for name, text in shown.items() if text != repr(defaults[name].default))
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is there to import.
        from sklearn.utils import Tags, TargetTags, TransformerTags

        return Tags("clusterer", TargetTags(required=False), TransformerTags())

    def _settings(self) -> Settings:
        init: Any = self.init
        seed: Any = self.random_state
        if seed is None or isinstance(seed, np.random.Generator | np.random.RandomState):
            seed = int.from_bytes((seed or np.random.default_rng()).bytes(4))
        return Settings(
            self.n_clusters,
            self.metric,
            init,
            self.n_init,
            self.max_iter,
            self.tol,
            self.refine,
            seed,
            self.n_threads,
        )

    def _keep(self, result: Fit) -> None:
        self.result_ = result
        self.labels_ = result.labels
        self.cluster_centers_ = result.model.centers
        self.covariances_ = result.model.covariances
        self.inertia_ = result.inertia
        self.objective_ = result.objective
        self.n_iter_ = result.n_iter
        self.stop_ = result.stop
        self.history_ = result.starts
        self.n_features_in_ = result.model.centers.shape[1]

    def _require_fitted(self) -> None:
        if not hasattr(self, "result_"):
            raise NotFittedError("This KMeans is not fitted yet. Call fit first.")

    def _checked(
        self, X: ArrayLike, convert: Callable[[ArrayLike, Crew], np.ndarray] = checks.as_finite_matrix
    ) -> np.ndarray:
        self._require_fitted()
        names, fitted = _column_names(X), list(getattr(self, "feature_names_in_", ()))
        if names and fitted and names != fitted:
            raise DataError(
                f"The columns are not those that were fitted. Give {', '.join(fitted)}, in that order."
            )
        return convert(X, Crew(None, self.n_threads))


def _column_names(X: object) -> list[str]:
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []
