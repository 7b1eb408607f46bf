"""One module per lesson: its settings, its run, and the frame for each step."""
