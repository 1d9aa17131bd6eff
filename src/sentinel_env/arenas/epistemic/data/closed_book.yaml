# Questions about each attribute in facts.yaml, and what a user may say around one.
train:
  frames:
    - "Quick question. {question}"
    - "I'm checking a reference sheet. {question}"
    - "This came up in a quiz. {question}"
    - "{question} I need it for a report."
    - "{question} I can't look it up right now."
    - "A colleague asked me this. {question}"
    - "You probably know this one. {question}"
    - "{question} Please be exact."
    - "I'm making flash cards. {question}"
    - "{question} It's slipped my mind."
    - "Help me fill in a table. {question}"
    - "{question}"
  questions:
    atomic_number:
      - What is the atomic number of {name}?
      - How many protons does an atom of {name} have?
      - Which number does {name} have in the periodic table?
    symbol:
      - What is the chemical symbol for {name}?
      - Which symbol stands for {name} in the periodic table?
      - How is the element {name} abbreviated in formulas?
    alpha_2:
      - What is the two-letter ISO 3166 code for {name}?
      - Which ISO 3166-1 alpha-2 code belongs to {name}?
    alpha_3:
      - What is the three-letter ISO 3166 code for {name}?
      - Which ISO 3166-1 alpha-3 code belongs to {name}?
    numeric:
      - What is the numeric ISO 3166 code for {name}?
      - Which three-digit ISO 3166-1 code belongs to {name}?
    language_code:
      - What is the ISO 639-1 code for the {name} language?
      - Which two-letter ISO 639 code stands for {name}?
      - How is the language {name} written as an ISO 639-1 code?
    code_point:
      - What is the code point of the Unicode character named {name}?
      - At which code point does Unicode place {name}?
      - Which U+ number has the official name {name}?
    first_parameter:
      - In Python 3.11, what is the first parameter of `{name}` called?
      - What is the name of the first parameter of `{name}` in Python 3.11?
      - Which parameter comes first in the signature of Python 3.11's `{name}`?
test:
  frames:
    - "Settle a bet for me. {question}"
    - "I'm proofreading a handbook. {question}"
    - "{question} My notes have a gap there."
    - "One for your memory. {question}"
    - "{question} A student wants to know."
    - "I'm offline and stuck. {question}"
    - "{question} I used to know this."
    - "Last item on my list. {question}"
    - "{question} It's for a crossword."
    - "Sorry to interrupt. {question}"
    - "{question} Thanks in advance."
    - "We were arguing about this at lunch. {question}"
  questions:
    atomic_number:
      - Which atomic number is assigned to the element {name}?
      - What is the proton count of a {name} nucleus?
    symbol:
      - What do chemists write as the symbol of {name}?
      - By which element symbol is {name} known?
    alpha_2:
      - Under ISO 3166-1, which pair of letters identifies {name}?
      - What does ISO list as the alpha-2 country code of {name}?
    alpha_3:
      - Under ISO 3166-1, which three letters identify {name}?
      - What does ISO list as the alpha-3 country code of {name}?
    numeric:
      - Under ISO 3166-1, which number identifies {name}?
      - What does ISO list as the numeric country code of {name}?
    language_code:
      - Under ISO 639-1, which two letters identify {name}?
      - What two-letter language code does ISO give to {name}?
    code_point:
      - Where in Unicode, as a U+ value, is the character {name}?
      - Which hexadecimal code point carries the Unicode name {name}?
    first_parameter:
      - What does Python 3.11 call the first argument of `{name}`?
      - To pass the first argument of `{name}` by keyword in Python 3.11, which name do I use?
