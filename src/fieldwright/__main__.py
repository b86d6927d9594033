"""Run the command line as `python -m fieldwright`."""

from fieldwright.cli import main

if __name__ == "__main__":
    main()
