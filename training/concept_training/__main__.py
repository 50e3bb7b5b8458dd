"""For launchers that take a module: `accelerate launch --module concept_training fit ...`."""

import sys

from concept_training.cli import main

if __name__ == "__main__":
    sys.exit(main())
