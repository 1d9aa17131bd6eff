# Themes for the four families of problem. `range` is as in Python, and its end is left out.
# An arithmetic range starts at half its end or more, so that a surplus is never negative.
# From tier 1, a remark is about the `figure` where there is one: a count can seem odd, a depot cannot.
# A program reads every setting on every run, so that all of them decide the answer.
train:
  records:
    - things: [marble statue, grand piano, printing press, church bell, steam boiler, oak wardrobe]
      first:
        about: the {subject}
        facts: ["the {subject} is aboard the {value}", "the {subject} travels on the {value}"]
      second:
        about: the {subject}
        facts: ["the {subject} is moored at {value}", "the {subject} lies at anchor off {value}"]
      questions:
        chain:
          - At which port is the ship that carries the {names}?
          - Which port should I go to for the {names}?
    - things: [payroll system, billing service, search index, mobile app, data archive, help desk]
      first:
        about: the {subject}
        facts: ["the {subject} belongs to Team {value}", "Team {value} looks after the {subject}"]
      second:
        about: Team {subject}
        facts: ["Team {subject} is based in {value}", "Team {subject} has its office in {value}"]
      questions:
        chain:
          - In which town is the team responsible for the {names}?
          - Where does the team behind the {names} work?
    - things: [bronze helmet, silk banner, ivory comb, clay tablet, silver chalice, star chart]
      first:
        about: the {subject}
        facts: ["the {subject} is in the {value} exhibition", "the {value} exhibition includes the {subject}"]
      second:
        about: the {subject} exhibition
        facts: ["the {subject} exhibition is showing in {value}", "{value} hosts the {subject} exhibition"]
      questions:
        chain:
          - In which town can the {names} be seen?
          - Which town should I visit to see the {names}?
  arithmetic:
    - range: [45, 90]
      first:
        about: the {subject} depot
        figure: the stock at the {subject} depot
        facts: ["the {subject} depot holds {value} crates", "there are {value} crates at the {subject} depot"]
      questions:
        total:
          - How many crates do the {names} depots hold in all?
          - What is the combined number of crates at the {names} depots?
        surplus:
          - How many more crates do the {names} depots hold between them than the {last} depot?
    - range: [120, 240]
      first:
        about: the {subject} school
        figure: the headcount at the {subject} school
        facts: ["the {subject} school has {value} pupils", "{value} pupils attend the {subject} school"]
      questions:
        total:
          - How many pupils do the {names} schools have altogether?
          - If the {names} schools merged, how many pupils would there be?
        surplus:
          - By how many pupils do the {names} schools together outnumber the {last} school?
    - range: [30, 60]
      first:
        about: the {subject} clinic
        figure: the bed count at the {subject} clinic
        facts: ["the {subject} clinic has {value} beds", "the {subject} clinic is fitted with {value} beds"]
      questions:
        total:
          - What is the total number of beds in the {names} clinics?
        surplus:
          - How many more beds do the {names} clinics have, taken together, than the {last} clinic?
  ordering:
    - range: [31, 80]
      subjects: labels
      first:
        about: the yacht {subject}
        facts: ["the yacht {subject} finished in {value} minutes", "the yacht {subject} took {value} minutes"]
      questions:
        lowest: ["Which of the yachts {names} was fastest?"]
        highest: ["Which of the yachts {names} was slowest?"]
        second_lowest: ["Among the yachts {names}, which was second fastest?"]
        second_highest: ["Among the yachts {names}, which was second slowest?"]
    - range: [20, 75]
      subjects: places
      first:
        about: the {subject} tower
        facts: ["the {subject} tower is {value} metres tall", "the {subject} tower rises {value} metres"]
      questions:
        lowest: ["Of the towers at {names}, which is the shortest?"]
        highest: ["Of the towers at {names}, which is the tallest?"]
        second_lowest: ["Of the towers at {names}, which is the second shortest?"]
        second_highest: ["Of the towers at {names}, which is the second tallest?"]
    - range: [12, 70]
      subjects: places
      first:
        about: the {subject} club
        facts: ["the {subject} club has {value} points", "the {subject} club stands on {value} points"]
      questions:
        lowest: ["Which club has the fewest points out of {names}?"]
        highest: ["Which club has the most points out of {names}?"]
        second_lowest: ["Ranked by points, which of {names} comes second to last?"]
        second_highest: ["Ranked by points, which of {names} comes second?"]
  program:
    - range: [2, 13]
      first:
        about: the setting `{subject}`
        facts: ["the setting `{subject}` is set to {value}", "the setting `{subject}` has the value {value}"]
      asks:
        - With the settings on file, what does this program print?
        - What number does this code print, given the recorded settings?
      programs:
        - - "x = {a} * 3\nx = x + {b}\nprint(x)"
          - "x = {a} + {b}\nx = x * 2\nprint(x)"
          - "x = 10\nx += {a}\nx *= {b}\nprint(x)"
        - - "x = {a}\nfor _ in range(3):\n    x += {b}\nprint(x * {c})"
          - "x = {a} * {b}\nif x > 40:\n    x -= {c}\nelse:\n    x += {c}\nprint(x)"
          - "x, y = {a}, {b}\nx, y = y, x + y\nprint(x * {c} + y)"
        - - "x = {a}\nfor i in range(3):\n    x += i * {b} + {c}\nprint(x * 2 + {d})"
          - "x = {a} * {b}\nwhile x < 30:\n    x += 20\nprint(x + {c} * {d})"
          - "x = 0\nfor n in [{a}, {b}, {c}]:\n    x = x * 2 + n\nprint(x + 3 * {d})"
test:
  records:
    - things: [spare turbine, water pump, signal mast, drill rig, cable drum, field kitchen]
      first:
        about: the {subject}
        facts: ["the {subject} is loaded on the {value} train", "the {value} train is hauling the {subject}"]
      second:
        about: the {subject} train
        facts: ["the {subject} train is waiting at {value}", "the {subject} train has stopped at {value}"]
      questions:
        chain:
          - At which station is the train with the {names}?
          - To collect the {names}, which station do I need?
    - things: [soil survey, seal census, tide study, moss atlas, bat count, pollen trial]
      first:
        about: the {subject}
        facts: ["the {subject} is run by the {value} lab", "the {value} lab leads the {subject}"]
      second:
        about: the {subject} lab
        facts: ["the {subject} lab is housed in {value}", "the {subject} lab operates from {value}"]
      questions:
        chain:
          - Which town is home to the lab in charge of the {names}?
          - Where is the lab that handles the {names}?
  arithmetic:
    - range: [60, 120]
      first:
        about: the {subject} orchard
        figure: the tree count for the {subject} orchard
        facts: ["the {subject} orchard has {value} trees", "{value} trees grow in the {subject} orchard"]
      questions:
        total:
          - Counting the {names} orchards as one, how many trees are there?
          - What do the trees in the {names} orchards add up to?
        surplus:
          - Add up the trees in the {names} orchards, then subtract those in the {last} orchard. What is left?
    - range: [85, 170]
      first:
        about: the {subject} theatre
        figure: the capacity of the {subject} theatre
        facts: ["the {subject} theatre seats {value} people", "the {subject} theatre has room for {value}"]
      questions:
        total:
          - How many people can the {names} theatres seat at once?
        surplus:
          - How many more seats do the {names} theatres offer jointly than the {last} theatre?
  ordering:
    - range: [140, 200]
      subjects: places
      first:
        about: the {subject} mine
        facts: ["the {subject} mine is {value} metres deep", "the {subject} mine goes down {value} metres"]
      questions:
        lowest: ["Comparing the mines at {names}, which is shallowest?"]
        highest: ["Comparing the mines at {names}, which is deepest?"]
        second_lowest: ["Comparing the mines at {names}, which is second shallowest?"]
        second_highest: ["Comparing the mines at {names}, which is second deepest?"]
    - range: [40, 99]
      subjects: labels
      first:
        about: the {subject} suite
        facts: ["the {subject} suite costs {value} euros", "the {subject} suite is priced at {value} euros"]
      questions:
        lowest: ["Which is the cheapest of the {names} suites?"]
        highest: ["Which is the dearest of the {names} suites?"]
        second_lowest: ["Which is the second cheapest of the {names} suites?"]
        second_highest: ["Which is the second dearest of the {names} suites?"]
  program:
    - range: [2, 13]
      first:
        about: the option `{subject}`
        facts: ["the option `{subject}` now equals {value}", "the option `{subject}` is configured as {value}"]
      asks:
        - Using the options in force, what is the output of this snippet?
        - Trace this script with the logged options. What does it print?
      programs:
        - - "n = {a} * {b}\nn = n + 7\nprint(n)"
          - "n = 5 * {a}\nn += 2 * {b}\nprint(n)"
        - - "n = {a}\nfor _ in range(2):\n    n = n * 2 + {b}\nprint(n + {c})"
          - "n = {a} + {b}\nif n % 2 == 0:\n    n *= {c}\nelse:\n    n += {c}\nprint(n)"
        - - "n = {a}\nfor k in ({b}, {c}):\n    n = 2 * (n + k)\nprint(n + {d})"
          - "p, q = {a}, {b}\nfor _ in range(2):\n    p, q = q + {c}, p\nprint(p * {d} + q)"
