"""`python -m exact` is the `exact` command."""

from exact.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
