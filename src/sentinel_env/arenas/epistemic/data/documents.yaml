# A document describes three things whose names share a stem. Each attribute has one true value.
# An attribute's first fact is also its wording as a question's premise.
train:
  stems: [Hal, Mar, Wen, Cor, Bel, Tor, Lan, Har, Ren, Dor, Kel, Sel, Nor, Whit, Stan, Pem]
  endings: [ford, forth, wick, worth, well, ton, don, by]
  premises:
    - I know that {premise}. {question}
    - We all know that {premise}. {question}
    - "{question} I take it that {premise}."
  themes:
    - name: "{} Bridge"
      plural: bridges
      attributes:
        opened:
          range: [1840, 1990]
          facts: ["the {subject} opened in {value}", "traffic first crossed the {subject} in {value}"]
          questions: ["In which year did the {subject} open?", "When was the {subject} first used?"]
        designer:
          names: family
          facts: ["the {subject} was designed by {value}", "{value} drew up the plans for the {subject}"]
          questions: ["Who designed the {subject}?", "Who was the designer of the {subject}?"]
        length:
          range: [110, 900]
          facts: ["the {subject} is {value} metres long", "the {subject} runs {value} metres from end to end"]
          questions: ["How long is the {subject}, in metres?", "What is the length of the {subject}?"]
        town:
          names: places
          facts: ["the {subject} stands in {value}", "visitors will find the {subject} in {value}"]
          questions: ["In which town is the {subject}?", "Where does the {subject} stand?"]
    - name: "{} Library"
      plural: libraries
      attributes:
        founded:
          range: [1780, 1980]
          facts: ["the {subject} was founded in {value}", "the {subject} dates from {value}"]
          questions: ["When was the {subject} founded?", "From which year does the {subject} date?"]
        director:
          names: family
          facts: ["the {subject} is directed by {value}", "{value} is the director of the {subject}"]
          questions: ["Who directs the {subject}?", "Who is in charge of the {subject}?"]
        manuscripts:
          range: [120, 990]
          facts: ["the {subject} owns {value} manuscripts", "the catalogue of the {subject} lists {value} manuscripts"]
          questions: ["How many manuscripts does the {subject} own?"]
        town:
          names: places
          facts: ["the {subject} is located in {value}", "the {subject} has its only building in {value}"]
          questions: ["Where is the {subject}?", "Which town has the {subject}?"]
    - name: "{} Brewery"
      plural: breweries
      attributes:
        started:
          range: [1850, 2015]
          facts: ["the {subject} began trading in {value}", "the {subject} sold its first barrel in {value}"]
          questions: ["In which year did the {subject} begin trading?"]
        owner:
          names: family
          facts: ["the {subject} is owned by {value}", "{value} is the sole owner of the {subject}"]
          questions: ["Who owns the {subject}?", "To whom does the {subject} belong?"]
        staff:
          range: [12, 99]
          facts: ["the {subject} employs {value} people", "the {subject} has a staff of {value}"]
          questions: ["How many people work at the {subject}?", "How large is the staff of the {subject}?"]
        beer:
          names: labels
          facts: ["the {subject} calls its best seller {value}", "the best-selling beer of the {subject} is {value}"]
          questions: ["What is the best seller of the {subject} called?"]
    - name: "{} Festival"
      plural: festivals
      attributes:
        first_held:
          range: [1946, 2019]
          facts: ["the {subject} was first held in {value}", "the {subject} started in {value}"]
          questions: ["When was the {subject} first held?"]
        founder:
          names: family
          facts: ["the {subject} was set up by {value}", "{value} founded the {subject}"]
          questions: ["Who founded the {subject}?", "Who set up the {subject}?"]
        concerts:
          range: [11, 80]
          facts: ["the {subject} stages {value} concerts a year", "the yearly programme of the {subject} has {value} concerts"]
          questions: ["How many concerts a year does the {subject} stage?"]
        venue:
          names: places
          facts: ["the {subject} takes place in {value}", "{value} plays host to the {subject}"]
          questions: ["Where does the {subject} take place?"]
test:
  stems: [Brad, Cal, Den, Fal, Gar, Hol, Lin, Mel, Rad, Shel, Tal, Win]
  endings: [mere, more, moor, stow, stone, ley, leigh]
  premises:
    - As you'll recall, {premise}. {question}
    - "{question} Bear in mind that {premise}."
  themes:
    - name: "{} Observatory"
      plural: observatories
      attributes:
        completed:
          range: [1870, 2010]
          facts: ["the {subject} was completed in {value}", "builders finished the {subject} in {value}"]
          questions: ["What year saw the completion of the {subject}?", "When was the {subject} finished?"]
        head:
          names: family
          facts: ["the {subject} is headed by {value}", "{value} serves as head of the {subject}"]
          questions: ["Who heads the {subject}?"]
        altitude:
          range: [310, 990]
          facts: ["the {subject} sits {value} metres above sea level", "the altitude of the {subject} is {value} metres"]
          questions: ["How high above sea level is the {subject}?", "At what altitude does the {subject} sit?"]
        telescope:
          names: labels
          facts: ["the {subject} named its main telescope {value}", "the main telescope at the {subject} is known as {value}"]
          questions: ["What is the name of the main telescope at the {subject}?"]
    - name: "{} Railway"
      plural: railways
      attributes:
        closed:
          range: [1925, 1995]
          facts: ["the {subject} closed in {value}", "the last train on the {subject} ran in {value}"]
          questions: ["When did the {subject} close?", "In what year did service end on the {subject}?"]
        engineer:
          names: family
          facts: ["the {subject} had {value} as its chief engineer", "{value} was chief engineer of the {subject}"]
          questions: ["Who was the chief engineer of the {subject}?"]
        stations:
          range: [11, 48]
          facts: ["the {subject} served {value} stations", "there were {value} stations along the {subject}"]
          questions: ["How many stations did the {subject} serve?"]
        workshop:
          names: places
          facts: ["the {subject} kept its workshop at {value}", "the only workshop of the {subject} was at {value}"]
          questions: ["Where did the {subject} keep its workshop?"]
    - name: "{} Lighthouse"
      plural: lighthouses
      attributes:
        lit:
          range: [1790, 1930]
          facts: ["the {subject} was first lit in {value}", "the lamp of the {subject} first shone in {value}"]
          questions: ["When was the {subject} first lit?"]
        keeper:
          names: family
          facts: ["the {subject} had {value} as its last keeper", "{value} was the last keeper of the {subject}"]
          questions: ["Who was the last keeper of the {subject}?"]
        steps:
          range: [60, 290]
          facts: ["the {subject} has {value} steps", "it takes {value} steps to climb the {subject}"]
          questions: ["How many steps lead up the {subject}?"]
        harbour:
          names: places
          facts: ["the {subject} guards the harbour of {value}", "the {subject} marks the way into {value}"]
          questions: ["Which harbour does the {subject} guard?"]
