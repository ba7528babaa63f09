from pathlib import Path
from random import Random

import pytest

from kmeans_gui.errors import StudioError
from kmeans_gui.workflow.outputs import export_centers, export_labels
from kmeans_gui.workflow.prediction import predict
from kmeans_gui.workflow.project import load_project, save_project
from kmeans_gui.workflow.report.page import write_report
from tests.workflow.archives import damage


def survives(original, folder, seed):
    """Whether the damaged file opened. If it does, all that can be done with a project must work."""
    path = folder / "damaged.kmeans"
    path.write_bytes(original.read_bytes())
    damage(path, Random(seed))
    try:
        project = load_project(path)
    except StudioError as error:
        assert "damaged.kmeans" in str(error)
        return False
    save_project(project, path)
    if result := project.result:
        for start in result.fit.starts:
            for step in start.steps:
                step.labels(result.prepared.matrix)
        predict(result, project.table)
        export_labels(result, folder / "labels.csv", ["distance"])
        export_centers(result, folder / "centres.csv")
        write_report(result, folder / "report.html")
    return True


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ["version-1.kmeans", "version-1-gaussian.kmeans"])
def test_a_damaged_project_works_or_is_refused_by_name(tmp_path, name):
    opened = {survives(Path(__file__).with_name(name), tmp_path, seed) for seed in range(100)}
    assert opened == {True, False}
