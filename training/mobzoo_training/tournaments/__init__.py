"""The parts behind `evaluate` and `tournament`: plans, processes, ratings and reports."""
