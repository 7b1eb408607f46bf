"""Files and typed text into checked problems."""
