"""The launcher and command line. Importing it makes the course's packages importable."""

import os
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the course inside this package; a checkout has it alongside.
COURSE = PACKAGE / "course" if (PACKAGE / "course" / "app.py").exists() else PACKAGE.parent
sys.path.insert(0, str(COURSE))
# The matrices are small and the learners many: threads that wait for a busy core cost more than they give.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
