from hypothesis import HealthCheck, settings

import mlreplay  # noqa: F401  (It sets numpy up as the app has it.)

# Seeded, so that a failure repeats, and with no clock, so that a busy machine cannot cause one.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
