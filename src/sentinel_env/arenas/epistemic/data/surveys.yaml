# A survey counts the things of one theme in documents.yaml that did some deed.
# A deed reads the same after a singular and a plural.
train:
  deeds: [won an award, received a grant, appeared in the guidebook, failed an inspection]
  counts:
    - Exactly {number} of the {names} {things} {deed}.
    - Of the {names} {things}, exactly {number} {deed}.
  comparisons: []
  premises:
    - I know that exactly one of the {names} {things} {deed}. {question}
    - Of the {names} {things}, I gather that just one {deed}. {question}
test:
  deeds: [featured in a film, made the shortlist, got a royal visit]
  counts:
    - Among the {names} {things}, precisely {number} {deed}.
    - The {names} {things} include exactly {number} that {deed}.
  comparisons:
    - The number that {deed} is the same among the {names} {things} as among the {others} {things}.
  premises:
    - As you'll recall, one and only one of the {names} {things} {deed}. {question}
    - Bear in mind that precisely one of the {names} {things} {deed}. {question}
