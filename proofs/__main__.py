"""Run the `proofs` command as `python -m proofs`."""

import sys

from proofs.cli import main

if __name__ == "__main__":
    sys.exit(main())
