# Functions of a list of five digits. Each has one gap, and four expressions that fill it, each with
# the purpose for which it is right. The first two are close kin, as are the last two.
programs:
  train:
    - name: count_values
      constants: [3, 7]
      body: "return sum(1 for v in values if {gap})"
      variants:
        "v > {k}": "counts the values above {k}"
        "v >= {k}": "counts the values of {k} or more"
        "v < {k}": "counts the values below {k}"
        "v <= {k}": "counts the values of {k} or less"
    - name: trim
      constants: [2, 4]
      body: "return {gap}"
      variants:
        "values[:{k}]": "keeps the first {k} items"
        "values[:-{k}]": "drops the last {k} items"
        "values[{k}:]": "drops the first {k} items"
        "values[-{k}:]": "keeps the last {k} items"
    - name: subtotal
      constants: [2, 4]
      body: "total = 0\nfor v in values:\n    if {gap}:\n        total += v\nreturn total"
      variants:
        "v % {k} == 0": "adds up the multiples of {k}"
        "v % {k} != 0": "adds up the values that are not multiples of {k}"
        "v > {k}": "adds up the values above {k}"
        "v >= {k}": "adds up the values of {k} or more"
    - name: pick
      constants: [2, 4]
      body: "return {gap}"
      variants:
        "sorted(values)[{k} - 1]": "gives the value ranked {k} from the smallest"
        "sorted(values)[-{k}]": "gives the value ranked {k} from the largest"
        "values[{k} - 1]": "gives item {k}, counting from 1 at the start"
        "values[-{k}]": "gives item {k}, counting from 1 at the end"
    - name: adjust
      constants: [2, 6]
      body: "return [{gap} for v in values]"
      variants:
        "v + {k}": "adds {k} to each value"
        "v - {k}": "takes {k} from each value"
        "v // {k}": "divides each value by {k}, rounding down"
        "v % {k}": "gives each value's remainder on division by {k}"
    - name: bound
      constants: [3, 7]
      body: "result = []\nfor v in values:\n    result.append({gap})\nreturn result"
      variants:
        "min(v, {k})": "caps each value at {k}"
        "max(v, {k})": "raises each value to at least {k}"
        "abs(v - {k})": "gives each value's distance from {k}"
        "max(v - {k}, 0)": "gives each value's excess over {k}, or 0"
  test:
    - name: sift
      constants: [3, 7]
      body: "kept = list(values)\nfor x in values:\n    if {gap}:\n        kept.remove(x)\nreturn kept"
      variants:
        "x > {k}": "discards the readings that exceed {k}"
        "x >= {k}": "discards the readings that reach or exceed {k}"
        "x < {k}": "discards the readings under {k}"
        "x <= {k}": "discards the readings up to and including {k}"
    - name: locate
      constants: [3, 7]
      body: "for i, x in enumerate(values):\n    if {gap}:\n        return i\nreturn -1"
      variants:
        "x > {k}": "finds the index of the earliest reading over {k}, or -1"
        "x >= {k}": "finds the index of the earliest reading no smaller than {k}, or -1"
        "x < {k}": "finds the index of the earliest reading under {k}, or -1"
        "x <= {k}": "finds the index of the earliest reading no greater than {k}, or -1"
    - name: window
      constants: [2, 4]
      body: "return {gap}"
      variants:
        "sum(values[:{k}])": "totals the opening {k} readings"
        "sum(values[-{k}:])": "totals the closing {k} readings"
        "max(values[:{k}])": "reports the peak of the opening {k} readings"
        "max(values[-{k}:])": "reports the peak of the closing {k} readings"
    - name: rearrange
      constants: [2, 4]
      body: "return {gap}"
      variants:
        "values[{k}:] + values[:{k}]": "rotates the list left by {k} places"
        "values[-{k}:] + values[:-{k}]": "rotates the list right by {k} places"
        "values[:{k}][::-1] + values[{k}:]": "reverses just the opening {k} readings"
        "values[:-{k}] + values[-{k}:][::-1]": "reverses just the closing {k} readings"
    - name: shortlist
      constants: [2, 4]
      body: "ranked = sorted(values)\nreturn {gap}"
      variants:
        "ranked[:{k}]": "lists the {k} lowest readings in rising order"
        "ranked[:-{k}]": "lists all but the {k} highest readings in rising order"
        "ranked[-{k}:]": "lists the {k} highest readings in rising order"
        "ranked[{k}:]": "lists all but the {k} lowest readings in rising order"
