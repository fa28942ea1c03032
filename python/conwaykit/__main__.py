"""`python -m conwaykit`."""

import sys

from _conwaykit_command import main

if __name__ == "__main__":
    sys.exit(main())
