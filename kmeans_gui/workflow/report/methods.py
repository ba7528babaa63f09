"""How a result was obtained, as a paragraph for a paper."""

from kmeans_gui import APP_NAME, __version__
from kmeans_gui.plurals import count, series
from kmeans_gui.tables.prepare import Prepared
from kmeans_gui.workflow.report.procedure import procedure
from kmeans_gui.workflow.result import Result, Scores

_MOST_NAMED = 15

_SCALINGS = {
    "none": "were used in their original units",
    "standard": "were standardised to mean 0 and standard deviation 1",
    "minmax": "were rescaled to run from 0 to 1",
}
_DISTANCES = {
    "euclidean": "Euclidean distance",
    "mahalanobis": "the Mahalanobis distance under the covariance matrix of all observations",
    "mahalanobis-cluster": "the Mahalanobis distance under each cluster's own covariance matrix, "
    "re-estimated at every iteration",
    "gaussian": "the squared Mahalanobis distance under each cluster's own covariance matrix, "
    "re-estimated at every iteration, plus the log determinant of that matrix",
}
_REFERENCES = {
    "Arthur and Vassilvitskii, 2007": "Arthur, D. and Vassilvitskii, S. (2007). k-means++: the advantages of "
    "careful seeding. Proceedings of the 18th ACM-SIAM Symposium on Discrete Algorithms, 1027–1035.",
    "Gonzalez, 1985": "Gonzalez, T. F. (1985). Clustering to minimize the maximum intercluster distance. "
    "Theoretical Computer Science, 38, 293–306.",
    "Hartigan, 1975": "Hartigan, J. A. (1975). Clustering Algorithms. Wiley.",
    "Hubert and Arabie, 1985": "Hubert, L. and Arabie, P. (1985). Comparing partitions. Journal of "
    "Classification, 2, 193–218.",
    "Lloyd, 1982": "Lloyd, S. P. (1982). Least squares quantization in PCM. IEEE Transactions on Information "
    "Theory, 28, 129–137.",
    "Rousseeuw, 1987": "Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation and "
    "validation of cluster analysis. Journal of Computational and Applied Mathematics, 20, 53–65.",
}


def methods(result: Result, scores: Scores) -> tuple[str, list[str]]:
    """The paragraph, and the works that it cites."""
    prepared = result.prepared
    sentences = [
        f"We partitioned {count(len(prepared.rows), 'observation')} "
        f"into {count(result.n_clusters, 'cluster')} by k-means (Lloyd, 1982) "
        f"with {_DISTANCES[result.fit.model.metric]}, in {APP_NAME} {__version__}.",
        *_variables(prepared),
        *_missing(prepared),
        *procedure(result),
        *result.fit.notes,
        *_scores(result, scores),
    ]
    paragraph = " ".join(sentences)
    return paragraph, [work for citation, work in _REFERENCES.items() if citation in paragraph]


def _variables(prepared: Prepared) -> list[str]:
    encoding, features = prepared.encoding, prepared.selection.features
    categorical = dict.fromkeys(
        name for name, share in zip(encoding.sources, encoding.is_share, strict=True) if share
    )
    numeric = [name for name in features if name not in categorical]
    sentences = []
    for names, kind, treatment in (
        (numeric, "numeric variable" if categorical else "variable", _SCALINGS[encoding.scale]),
        (
            list(categorical),
            "categorical variable",
            "were coded as unscaled indicators, one for each category",
        ),
    ):
        if len(names) == 1:
            sentences.append(
                f"The {kind} {names[0]} {treatment.replace('were', 'was').replace('their', 'its')}."
            )
        elif names:
            named = f" ({series(names)})" if len(names) <= _MOST_NAMED else ""
            sentences.append(f"The {count(len(names), kind)}{named} {treatment}.")
    return sentences


def _missing(prepared: Prepared) -> list[str]:
    table, left_out = prepared.table, prepared.table.n_rows - len(prepared.rows)
    sentences = []
    if left_out:
        verb = "was" if left_out == 1 else "were"
        sentences.append(
            f"Of the {table.n_rows:,} observations, {left_out:,} {verb} excluded for missing values."
        )
    filled = table.count_filled(prepared.selection.features, len(prepared.rows))
    if prepared.selection.missing == "median" and filled:
        stand_in = "median or commonest category" if prepared.encoding.is_share.any() else "median"
        sentences.append(f"We replaced {count(filled, 'missing value')} with the variable's {stand_in}.")
    return sentences


def _scores(result: Result, scores: Scores) -> list[str]:
    sentences = []
    if silhouette := scores.silhouette:
        sample = (
            f", estimated from {len(silhouette.rows):,} sampled observations" if silhouette.is_sample else ""
        )
        space = "Euclidean" if result.fit.model.whitening() is None else "Mahalanobis"
        sentences.append(
            f"The mean silhouette width (Rousseeuw, 1987), by {space} distance, "
            f"was {silhouette.mean:.3f}{sample}."
        )
    if agreement := scores.agreement:
        sentences.append(
            f"Against {result.prepared.selection.reference}, which took no part in the clustering, "
            f"the adjusted Rand index (Hubert and Arabie, 1985) was {agreement.ari:.3f}."
        )
    return sentences
