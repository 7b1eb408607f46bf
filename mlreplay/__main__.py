import sys

from mlreplay.cli import main

sys.exit(main())
