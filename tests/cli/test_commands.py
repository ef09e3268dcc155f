import io
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from field_guide import HEADER, HERON, build_field_guide, build_paragraph_pdf

from refinedoc_loaders import ParsedDocument, parse
from refinedoc_loaders.cli import main
from refinedoc_loaders.records import to_records

COMMAND = [sys.executable, "-m", "refinedoc_loaders"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("guide.pdf").write_bytes(build_field_guide())
    Path("locked.pdf").write_bytes(build_field_guide("sesame"))
    for name, content in (
        ("a/note.pdf", build_paragraph_pdf(HERON)),
        ("b/broken.pdf", b"<html>"),
        ("c/note.pdf", build_paragraph_pdf("Otters.")),
    ):
        path = Path("docs", name)
        path.parent.mkdir(parents=True)
        path.write_bytes(content)


@pytest.fixture
def run_cli(capsys):
    def run_cli(command_line):
        code = main(command_line.split())
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run_cli


def test_outline_prints_headings_with_pages(run_cli):
    result = run_cli("outline guide.pdf")
    assert (result.code, result.err) == (0, "")
    assert result.out.splitlines()[1:3] == ["  1 Birds  p. 1", "    1.1 Habitat  p. 1"]
    assert "4 pages, 7 headings, 8 lines removed" in result.out and "2.2 Reeds  pp. 2-3" in result.out
    assert "Habitat" not in run_cli("outline guide.pdf --max-depth 1").out


def test_sections_prints_the_records_of_the_loaders(run_cli):
    lines = run_cli(
        "sections guide.pdf --chunk-size 400 --no-include-path --exclude-paths Birds --boxes"
    ).out.splitlines()
    records = to_records(parse("guide.pdf"), chunk_size=400, include_path=False, exclude_paths=["Birds"], boxes=True)
    assert list(map(json.loads, lines)) == [
        {"id": record.id, "text": record.text, "metadata": record.metadata} for record in records
    ]


def test_markdown_and_json_equal_the_python_exports(run_cli):
    assert run_cli("markdown guide.pdf --pages 2-3").out == parse("guide.pdf", pages="2-3").to_markdown()
    assert HEADER in run_cli("markdown guide.pdf --keep-furniture").out
    assert ParsedDocument.from_json(run_cli("json guide.pdf --engine pypdf").out) == parse("guide.pdf", engine="pypdf")


def test_report_of_an_encrypted_file_with_progress(run_cli, monkeypatch):
    monkeypatch.setenv("REFINEDOC_PASSWORD", "sesame")
    result = run_cli("report locked.pdf -o report.html --progress")
    assert (result.code, result.out) == (0, "") and "4/4" in result.err
    report = Path("report.html").read_text("utf-8")
    assert report.count("<img") == 4 and "sesame" not in report


@pytest.mark.parametrize("files", ["", "-"])
def test_pdf_is_read_from_standard_input(run_cli, monkeypatch, files):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(build_paragraph_pdf(HERON))))
    record = json.loads(run_cli(f"sections {files} --name upload.pdf").out)
    assert (record["text"], record["metadata"]["source"]) == (HERON, "upload.pdf")


def test_invalid_file_sets_the_exit_code_and_other_files_are_processed(run_cli):
    result = run_cli("markdown docs")
    assert (result.code, result.out) == (1, f"{HERON}\n\nOtters.\n")
    assert result.err.count("\n") == 1 and "broken.pdf" in result.err
    assert run_cli("markdown docs --on-error raise").out == f"{HERON}\n"


def test_options_are_accepted_between_files(run_cli):
    result = run_cli("markdown docs/c --progress docs/a")
    assert result.out == f"Otters.\n\n{HERON}\n" and "2/2" in result.err


def test_output_directory_gets_one_file_per_document(run_cli):
    assert run_cli("markdown docs/*/note.pdf -o out/").code == 0
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {
        "note.md": f"{HERON}\n",
        "note-2.md": "Otters.\n",
    }


@pytest.mark.parametrize(
    ("command_line", "code", "message"),
    [
        ("outline missing.pdf", 1, "missing.pdf: there is no such file"),
        ("outline locked.pdf", 1, "Pass --password."),
        ("outline guide.pdf --limits pages=1", 1, "pass a higher --limits pages=N."),
        ("outline guide.pdf --limits pages=2", 1, "limit"),
        ("outline guide.pdf --timeout 0.000001", 1, "Increase --timeout, or omit it."),
        ("outline guide.pdf --pages 9", 1, "4 pages"),
        ("json guide.pdf -o missing/guide.json", 1, "missing"),
        ("mcp guide.pdf", 1, "not a directory"),
        ("mcp . --max-chars 5", 2, "max_chars"),
        ("mcp . --pages 1", 2, "--pages"),
        ("outline guide.pdf --ocr always", 2, "force"),
        ("", 2, "COMMAND"),
        ("outline guide.pdf --unknown", 2, "--unknown"),
        ("outline guide.pdf --pages x", 2, "pages must"),
        ("outline guide.pdf --drop (", 2, "regular expressions"),
        ("outline guide.pdf --limits size=2", 2, "file_bytes"),
        ("outline guide.pdf --workers 0", 2, "positive integer"),
        ("outline docs --name x", 2, "single file"),
        ("sections guide.pdf --chunk-overlap 10", 2, "chunk_size"),
        ("report docs -o report.html", 2, "specify a directory"),
        ("markdown guide.pdf -o locked.pdf", 2, "overwrite a PDF"),
    ],
)
def test_error_is_printed_as_one_line(run_cli, command_line, code, message):
    result = run_cli(command_line)
    assert (result.code, result.out, result.err.count("\n")) == (code, "", 1)
    assert result.err.startswith("refinedoc-loaders: ") and message in result.err


def test_failure_does_not_truncate_an_existing_output_file(run_cli):
    Path("out.md").write_text("earlier")
    assert run_cli("markdown missing.pdf -o out.md").code == 1
    assert Path("out.md").read_text() == "earlier"


@pytest.mark.parametrize("command", ["outline", "sections", "json", "report"])
def test_no_escape_code_reaches_the_terminal(run_cli, command):
    name = "\x1b[2J\x9b31m\x07.pdf"
    Path(name).write_bytes(build_paragraph_pdf(HERON))
    output = run_cli(f"{command} {name}").out + run_cli(f"{command} missing{name}").err
    assert output.count("31m") >= 2 and not set(output) & set("\x1b\x9b\x07")


def test_closed_pipe_prints_no_error():
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    result = subprocess.run(
        [*COMMAND, "markdown", "guide.pdf"],
        stdout=write_descriptor,
        stderr=subprocess.PIPE,
        env=make_child_environment(),
    )
    os.close(write_descriptor)
    assert (result.returncode, result.stderr) == (141, b"")


def test_workers_render_reports_of_encrypted_files_without_warnings():
    command_line = "report guide.pdf locked.pdf --password sesame --workers 2 -o out/"
    result = subprocess.run([*COMMAND, *command_line.split()], capture_output=True, env=make_child_environment())
    assert (result.returncode, result.stderr) == (0, b"")
    assert Path("out/locked.html").read_text("utf-8").count("<img") == 4


def test_output_is_utf8_in_any_locale():
    env = make_child_environment() | {"PYTHONIOENCODING": "ascii"}
    assert (
        subprocess.check_output([*COMMAND, "markdown"], input=build_paragraph_pdf("A café."), env=env)
        == "A café.\n".encode()
    )


def make_child_environment():
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
