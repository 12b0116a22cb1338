"""The tables of docs/validation/own-methods.md.

python -m benchmarks.coverage.own_methods [TABLE ...] [--share SHARE]
"""

import argparse

from benchmarks.coverage.own_methods import (
    areas,
    clusters,
    cross_validation,
    differences,
    points,
    precision,
)

# What prints each table, and the number of studies in each of its rows.
TABLES = {
    "partial": (areas.partial_areas, 2000),
    "partial-difference": (differences.partial_differences, 2000),
    "margin": (differences.margins, 4000),
    "cross-validated": (cross_validation.cross_validated, 300),
    "precision": (precision.average_precisions, 500),
    "band": (clusters.bands, 1000),
    "stand-in": (areas.stand_ins, 2000),
    "curve-point": (points.curve_points, 2000),
    "corrected": (points.corrected_rates, 2000),
    "clusters": (clusters.clustered_areas, 2000),
    "weights": (areas.weighted_areas, 2000),
    "volumes": (areas.volumes, 2000),
}


def main():
    parser = argparse.ArgumentParser(description="Tables of rocdesk's own methods and rivals.")
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)}; by default, all")
    parser.add_argument("--share", type=float, default=1.0, help="of the usual number of studies")
    given = parser.parse_args()
    if unknown := [name for name in given.tables if name not in TABLES]:
        parser.error(f"no such table: {', '.join(unknown)}")
    for name in given.tables or TABLES:
        print_table, usual = TABLES[name]
        count = max(round(usual * given.share), 1)
        print(f"## {name}: {count:,} studies a row")
        print_table(count)
        print()


if __name__ == "__main__":
    main()
