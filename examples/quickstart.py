"""Load a PDF as one Document per section: python examples/quickstart.py [FILE]"""

import sys
from pathlib import Path

from refinedoc_loaders.langchain import SectionLoader

documents = SectionLoader(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("sample.pdf")).load()

for document in documents:
    pages = "{page_start}-{page_end}".format(**document.metadata)
    print(f"{pages:>7}  {document.metadata['section_path'] or '(no heading)'}")
if documents:
    print(f"\n{len(documents)} Documents. The last one reads:\n\n{documents[-1].page_content}")
