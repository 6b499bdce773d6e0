"""The parts behind `evaluate` and `tournament`: schedules, processes, ratings and reports."""
