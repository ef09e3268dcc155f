"""Every threshold that decides where and when a task runs. None of them affects the output."""

# With workers="auto", smaller jobs finish in the calling process before a worker has repaid its startup time.
# One file needs this many selected pages, by engine:
MIN_PARALLEL_PAGE_COUNT = {"pdfium": 200, "pypdf": 80}
# Several files need either this count or this total size:
MIN_PARALLEL_FILE_COUNT = 16
MIN_PARALLEL_BYTES = 2**20

# Enough prefetched files that a slow one does not leave the other workers idle, and few enough to bound memory.
PREFETCH_FILES_PER_WORKER = 8
MAX_PREFETCH_BYTES = 256 * 2**20

# Splitting a file of at most this many page batches costs more than the load balancing saves.
MAX_UNSPLIT_BATCH_COUNT = 2
# Each task of a split file extracts its neighboring pages again, which at this size adds a sixteenth.
MAX_BATCHES_PER_TASK = 4

# An Executor does not expose its worker count. An integer `workers` overrides this number of concurrent tasks.
DEFAULT_EXECUTOR_TASK_COUNT = 16

# A process that has not responded by then is not a Python interpreter, or gets no CPU time.
WORKER_START_TIMEOUT_SECONDS = 60
# The interval at which a worker and its parent check that the other is alive.
LIVENESS_POLL_SECONDS = 0.5
