"""Load PDFs on a Dask cluster: pip install distributed, then python examples/dask_cluster.py [FILE_OR_DIRECTORY ...]"""

import sys
from collections import Counter
from pathlib import Path

from distributed import Client, LocalCluster

from refinedoc_loaders.langchain import SectionLoader

if __name__ == "__main__":  # Dask's local workers import this file
    files = sys.argv[1:] or Path(__file__).with_name("sample.pdf")
    # For a real cluster, pass the address of its scheduler to Client.
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        loader = SectionLoader(files, executor=client.get_executor(pure=False), workers=4, on_error="warn")
        counts = Counter(document.metadata["source"] for document in loader.lazy_load())
    for source, count in counts.items():
        print(f"{count:6} Documents from {source}")
