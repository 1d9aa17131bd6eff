# Every numbered statement of a dispute is a frame round a fact, or round a remark that has no value.
train:
  ground_rules:
    - Only entries by {first} or {second} count. Of those, the latest on a subject stands.
    - The file is kept by {first} and {second}, and nobody else's word counts. A later date replaces an earlier one.
    - Trust {first} and {second} and no one else. If their entries on a subject differ, go by the later date.
  frames:
    - On {date}, {person} recorded that {fact}.
    - "{person} noted on {date} that {fact}."
    - An entry by {person}, dated {date}, says that {fact}.
    - According to {person} on {date}, {fact}.
  remarks:
    - "{about} seems odd"
    - "{about} is a worry"
    - "{about} came up again"
    - "{about} is being debated"
    - "{about} needs another look"
    - people ask about {about}
    - there is talk about {about}
    - "{about} deserves more thought"
    - "{about} has raised some eyebrows"
    - "{about} was discussed over lunch"
    - "{about} keeps coming up in meetings"
    - a few people have asked about {about}
    - "{about} has been the talk of the office"
test:
  ground_rules:
    - Entries are official only if made by {first} or {second}. On each subject, the newest official one holds.
    - Disregard anyone other than {first} and {second}. Where they cover a subject twice, the more recent date wins.
  frames:
    - In a note of {date}, {person} wrote that {fact}.
    - "{person} reported on {date} that {fact}."
    - As of {date}, says {person}, {fact}.
  remarks:
    - "{about} feels off"
    - "{about} is puzzling"
    - "{about} got a mention"
    - "{about} drew some comment"
    - "{about} is on the agenda"
    - "{about} merits a fresh look"
    - opinions vary about {about}
    - "{about} still bothers people"
    - "{about} has caused some argument"
    - someone was curious about {about}
    - "{about} may be worth talking over soon"
    - "{about} has been on everyone's mind lately"
