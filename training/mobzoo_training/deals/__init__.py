"""Deal logs, and the measures of who deals, who betrays, and what follows."""

from mobzoo_training.deals.measures import Measure, Tally
from mobzoo_training.deals.reading import Dealings, has_deals, read
from mobzoo_training.deals.table import CSV_HEADER, csv_header, csv_rows

__all__ = [
    "CSV_HEADER",
    "Dealings",
    "Measure",
    "Tally",
    "csv_header",
    "csv_rows",
    "has_deals",
    "read",
]
