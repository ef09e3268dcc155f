import pytest
from field_guide import build_field_guide, build_paragraph_pdf


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    directory = tmp_path_factory.mktemp("root")
    (directory / "guide.pdf").write_bytes(build_field_guide())
    (directory / "notes").mkdir()
    (directory / "notes" / "Otters.PDF").write_bytes(
        build_paragraph_pdf("An otter swims beside the quiet river by the café.")
    )
    return directory
