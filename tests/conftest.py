from hypothesis import HealthCheck, settings

# Seeded, so a failure repeats. No deadline, since a first example may compile a kernel.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
