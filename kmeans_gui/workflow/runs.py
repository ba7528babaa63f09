"""The list of a sitting's runs, kept within bounds."""

from kmeans_gui.workflow.result import Result

MAX_RUNS = 50
_MAX_BYTES = 2**30


def with_run(runs: tuple[Result, ...], newest: Result) -> tuple[Result, ...]:
    """Add a run. The oldest make way when there are too many, but never one with names of the user's."""
    kept = list(runs)
    for run in runs:
        if len(kept) < MAX_RUNS and _bytes_beside(kept, newest) <= _MAX_BYTES:
            break
        if not any(run.given_names):
            kept.remove(run)
    return (*kept, newest)


def _bytes_beside(runs: list[Result], newest: Result) -> int:
    datasets = {run.dataset for run in runs} - {newest.dataset}
    return sum(each.prepared.matrix.nbytes for each in datasets) + sum(run.fit.labels.nbytes for run in runs)
