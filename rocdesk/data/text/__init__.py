"""Numbers, dates, lists and grades as people write them."""
