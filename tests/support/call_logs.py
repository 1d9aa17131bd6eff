"""Made-up logs of calls, in which hard jobs are hard for every worker."""

import csv
import json
from math import exp
from random import Random

SKILLS = {"strong": 2.0, "good": 1.0, "fair": 0.3, "weak": -0.4, "poor": -1.3}


def simulated(jobs, *, skills=SKILLS, seed=0, shift=lambda row: 0.0):
    """A labelled row for each worker and job. `shift(row)` is added to the logit of being right."""
    chance = Random(seed)
    for job in range(jobs):
        ease, truth = chance.gauss(0, 1.5), chance.randrange(8)
        asked = {"item": job, "domain": chance.choice(["plan", "verify", "law"])}
        asked |= {"value": chance.choice([1, 1, 1, 5]), "time": 1_767_225_600 + 3600 * job}
        for rank, (worker, skill) in enumerate(skills.items()):
            row = {"worker": worker, **asked, "cost": round(0.09 / (1 + rank), 4)}
            right = chance.random() < 1 / (1 + exp(-skill - ease - shift(row)))
            answer = truth if right else (truth + chance.choice([1, 1, 1, 2, 2, 3, 4, 5])) % 8
            yield row | {"answer": "ABCDEFGH"[answer], "right": right}


def without(rows, *columns):
    return ({name: cell for name, cell in row.items() if name not in columns} for row in rows)


def written(path, rows):
    """As JSON Lines, or as CSV if the name says so, with the columns of the first row."""
    rows = iter(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            first = next(rows)
            table = csv.DictWriter(file, list(first))
            table.writeheader()
            table.writerow(first)
            table.writerows(rows)
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    return path
