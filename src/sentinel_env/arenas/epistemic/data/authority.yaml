# The ground rule and the entries of a file in which authority is delegated.
# A ground rule is `named`, or `lost` and its `counts`, and then `rules`, each on a line of its own.
train:
  named:
    - The keepers of this file are {names}.
    - This file has no keepers but {names}.
  lost: >-
    The list of this file's keepers is lost, but the facts below are certain, and just one list fits
    them all. Anyone they do not name is not a keeper.
  counts:
    - The keepers include exactly {number} of {names}.
    - The list names exactly {number} of {names}.
  rules: >-
    A keeper always has authority over every subject. Nobody else has any until it is given to them.
    Whoever has authority over a subject can give it to anyone, or withdraw it from anyone but a
    keeper, whoever gave it. That affects the one subject, from that date on, and withdrawn
    authority can be given again. A grant, a withdrawal or a value counts only if the person who
    made it had authority over its subject on its date. A withdrawal undoes nothing that was done
    before it: earlier values still count, and those who were given authority earlier by that
    person keep it. On each subject, the value in force is the latest-dated one that counts.
  grant:
    - On {date}, {person} gave {deputy} authority over {about}.
    - "{person} granted {deputy} authority over {about} on {date}."
  withdrawal:
    - On {date}, {person} withdrew authority over {about} from {deputy}.
    - "{person} cancelled {deputy}'s authority over {about} on {date}."
test:
  named:
    - Only {names} are keepers.
    - The office has appointed {names}, and no others, as keepers.
  lost: >-
    The roll of keepers is sealed. What follows is known for sure, and only one roll agrees with all
    of it. Nobody is on the roll who is not mentioned here.
  counts:
    - The roll names precisely {number} of {names}.
    - Among {names}, the number of keepers is {number}.
  rules: >-
    Keepers hold authority over all subjects and cannot lose it; everyone else starts with none. A
    person who holds authority over a subject may delegate it to anybody, and may revoke it from
    anybody who is not a keeper, no matter who delegated it. Either act covers that subject alone
    and takes effect on its date, and revoked authority may be delegated afresh. Disregard any
    delegation, revocation or value whose author lacked authority over its subject on its date.
    Revoking is not retroactive: the person's earlier values remain good, and anyone they had
    already delegated to stays authorised. Of the values that remain on a subject, the one with the
    most recent date is in force.
  grant:
    - In a note of {date}, {person} delegated authority over {about} to {deputy}.
    - "{person} conferred authority over {about} on {deputy} in a memo of {date}."
  withdrawal:
    - In a note of {date}, {person} revoked the authority of {deputy} over {about}.
    - "{person} stripped {deputy} of authority over {about} in a memo of {date}."
