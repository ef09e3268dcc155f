import sys

from refinedoc_loaders.cli import main

if __name__ == "__main__":
    sys.exit(main())
