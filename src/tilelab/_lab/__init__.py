"""The level lab: playtests, tuning, checks and reports."""
