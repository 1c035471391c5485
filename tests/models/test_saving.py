import io
import json
import zipfile

import numpy as np
import pytest

from solvus.errors import SolvusError
from solvus.models.saving import load_model
from solvus.storage import archive
from solvus.storage.archive import SHIPPED

DEFAULT = SHIPPED / "default.solvus"


def altered(path, change=lambda manifest: None, members=None):
    with zipfile.ZipFile(DEFAULT) as source, zipfile.ZipFile(path, "w") as target:
        contents = {name: source.read(name) for name in source.namelist()}
        manifest = json.loads(contents["manifest.json"])
        change(manifest)
        for name, content in (
            contents | {"manifest.json": json.dumps(manifest)} | (members or {})
        ).items():
            target.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest.update(format_version=99), "newer solvus"),
        (lambda manifest: manifest.update(probe_predictions=[0, 0, 0, 0]), "RDKit"),
        (lambda manifest: manifest["model"].update(type="Popen"), "does not know"),
        (lambda manifest: manifest["model"]["fields"].pop("prior"), "damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(tmp_path, change, cause):
    with pytest.raises(SolvusError, match=cause):
        load_model(altered(tmp_path / "m.solvus", change))


def test_a_pickled_array_is_not_loaded(tmp_path):
    buffer = io.BytesIO()
    np.save(buffer, np.array([{}], object), allow_pickle=True)
    with pytest.raises(SolvusError, match="damaged"):
        load_model(altered(tmp_path / "m.solvus", members={"extra.npy": buffer.getvalue()}))


def test_a_truncated_file_is_refused(write):
    with pytest.raises(SolvusError, match="truncated"):
        load_model(write("m.solvus", DEFAULT.read_bytes()[:50_000]))


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(SolvusError, match="limit"):
        load_model(altered(tmp_path / "m.solvus"))


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(SolvusError, match="did you mean 'default'"):
        load_model("defualt")
