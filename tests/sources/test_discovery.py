import pytest

from refinedoc_loaders import RefinedocError, parse
from refinedoc_loaders.sources.discovery import list_files, walk_files


def test_directory_is_sorted_without_hidden_files_or_duplicates(docs_directory):
    (docs_directory / "loop").symlink_to(docs_directory)
    (docs_directory / "link.pdf").symlink_to(docs_directory / "b.pdf")
    assert list(list_files("docs")) == ["docs/[1].pdf", "docs/a/b/c.pdf", "docs/a/z.PDF", "docs/a b.pdf", "docs/b.pdf"]


@pytest.mark.parametrize(("follow_links", "expected"), [(True, ["root/link/c.pdf"]), (False, [])])
def test_walk_follows_directory_links_only_on_request(docs_directory, tmp_path, follow_links, expected):
    (tmp_path / "root").mkdir()
    (tmp_path / "root/link").symlink_to(docs_directory / "a/b")
    assert list(walk_files("root", follow_links=follow_links)) == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("docs/a/**/*.pdf", ["docs/a/b/c.pdf", "docs/a/z.PDF"]),
        ("docs/*", ["docs/[1].pdf", "docs/a b.pdf", "docs/b.pdf"]),
        ("docs/*.txt", ["docs/notes.txt"]),
        ("docs/[1].pdf", ["docs/[1].pdf"]),
        ("docs/.trash", ["docs/.trash/old.pdf"]),
    ],
)
def test_glob_pattern_selects_files(docs_directory, pattern, expected):
    assert list(list_files(pattern)) == expected


def test_directory_name_is_not_parsed_as_glob_or_url_syntax(docs_directory, load_source_names):
    directory = (docs_directory / "a").rename(docs_directory / "Résumés [2024] 50%20")
    assert load_source_names(directory / "*.pdf") == [str(directory / "z.PDF")]
    assert load_source_names("docs/Résumés [2024] 50%20/[ab]/*.pdf") == ["docs/Résumés [2024] 50%20/b/c.pdf"]
    assert load_source_names(directory.as_uri()) == [(directory / "b/c.pdf").as_uri(), (directory / "z.PDF").as_uri()]
    assert parse((directory / "z.PDF").as_uri()).identity == parse(directory / "z.PDF").identity


def test_iterator_is_consumed_lazily(pdf_bytes):
    inputs = iter([pdf_bytes] * 3)
    next(list_files(inputs))
    assert len(list(inputs)) == 2


def test_invalid_batch_argument_is_named(docs_directory, load_source_names):
    with pytest.raises(ValueError, match="single file"):
        load_source_names("docs", name="one")
    with pytest.raises(ValueError, match="on_error"):
        load_source_names("docs", on_error="ignore")


def test_on_error_reports_each_failure_and_loads_the_other_files(docs_directory, load_source_names):
    (docs_directory / "bad.pdf").write_bytes(b"<html>")
    inputs, errors = ["docs/bad.pdf", "docs/b.pdf", "docs/*.tif", "missing.pdf", "docs/a b.pdf"], []
    assert load_source_names(inputs, on_error=errors.append) == ["docs/b.pdf", "docs/a b.pdf"]
    assert [error.source for error in errors] == ["docs/bad.pdf", "docs/*.tif", "missing.pdf"]
    with pytest.warns(UserWarning, match="docs/bad.pdf"):
        assert load_source_names(inputs[:2], on_error="warn") == ["docs/b.pdf"]
    with pytest.raises(RefinedocError, match=r"docs/bad\.pdf"):
        load_source_names(inputs)


def test_progress_is_written_to_stderr(docs_directory, load_source_names, capsys):
    load_source_names("docs/a", progress=True)
    output = capsys.readouterr()
    assert "2/2" in output.err
    assert not output.out
