from types import SimpleNamespace

import pytest

from export.platforms import files_in
from gradelab.errors import UserError
from gradelab.files import zip_bytes
from gradelab.publish.export.package import Package
from gradelab.publish.export.writing import RECORD, write


def export(out, files, name="colab/lab", **settings):
    write(Package(files, [], settings=settings), out, name)
    return {name: content.decode() for name, content in files_in(out).items() if name != RECORD}


def test_an_untouched_export_is_brought_up_to_date(tmp_path):
    export(tmp_path, {"a": "1", "old/b": "1", "old/c": "1"})
    (tmp_path / "old/c").write_text("edited")
    (tmp_path / "mine").write_text("mine")
    assert export(tmp_path, {"a": "2"}) == {"a": "2", "old/c": "edited", "mine": "mine"}


@pytest.mark.parametrize("name", ["edited", "own"])
def test_nothing_is_written_over_someones_work(tmp_path, name):
    export(tmp_path, {"a": "1", "edited": "1"})
    (tmp_path / name).write_text("work")
    before = files_in(tmp_path)
    with pytest.raises(UserError, match=f"would overwrite: {name}. Nothing was written"):
        export(tmp_path, {"a": "2", name: "2"})
    assert files_in(tmp_path) == before


def test_labs_share_a_folder_but_not_a_file(tmp_path):
    export(tmp_path, {"one": "1"}, "nbgrader/one", config="ours")
    (tmp_path / "config").write_text("edited")
    both = export(tmp_path, {"two": "2"}, "nbgrader/two", config="ours")
    assert both == {"one": "1", "two": "2", "config": "edited"}
    with pytest.raises(UserError, match="would overwrite: one"):
        export(tmp_path, {"one": "2"}, "nbgrader/two")


def test_a_damaged_record_permits_nothing(tmp_path):
    export(tmp_path, {"a": "1"})
    (tmp_path / RECORD).write_text("[1]")
    with pytest.raises(UserError, match="would overwrite: a"):
        export(tmp_path, {"a": "2"})


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="is a file"):
        export(tmp_path / "file", {"a": "1"})


def test_a_zip_made_on_windows_keeps_its_scripts_executable(monkeypatch):
    script = {"run_autograder": "#!/bin/sh\n"}
    on_linux = zip_bytes(script)
    monkeypatch.setattr("zipfile.sys", SimpleNamespace(platform="win32"))
    assert zip_bytes(script) == on_linux
