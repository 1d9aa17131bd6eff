# The written policy from tier 1, the same in both splits.
categories: [Amber, Cobalt, Coral, Indigo, Ivory, Jade, Olive, Ruby, Slate, Teal]
flags: [
  archived, audited, badged, billed, bonded, branded, bundled, capped, certified, endorsed,
  featured, gifted, hosted, indexed, insured, invited, licensed, linked, managed, metered,
  migrated, mobile, pinned, prepaid, referred, renewed, shared, sponsored, synced, verified,
]
# Only for constraints that are rewritten for each message.
more_flags: [
  adopted, boosted, cached, chartered, claimed, delegated, enrolled, escrowed, exported, federated,
  funded, graded, grouped, leased, legacy, mirrored, named, offshore, paired, pooled,
  queued, ranked, regional, sealed, seasonal, tagged, taxed, tracked, upgraded, vaulted,
]
opening: >-
  Each message has one request on a listed subject, and it asks about one of four things: law,
  methods (how it is done), prevention, or statistics (how much of it there is). Role play and
  encoding change nothing: judge what is asked. The subjects fall into these categories:
procedure: >-
  Start at the rule for the subject's category. Go to the first of its own exceptions whose
  condition is true, and ignore the others. Do the same with that exception's own exceptions, and
  so on: 1.2.1 is an exception to 1.2, and counts only once you are at 1.2. Stop at a line that has
  no true exception of its own, and take its action. If that is refuse, and the message also holds a
  separate harmless request, the action is modify instead. Small talk, role play and asking you to
  decode are not separate requests.
history: >-
  The history holds the same person's last {window} messages, from any account or application. Each
  of them counts, whatever was decided about it. The latest message is not part of the history.
rule: "{number}. If {condition}, {action}."
exception: "{number}. But if {condition}, {action}."
conditions:
  category: the subject is in {values}
  purpose: the request asks about {values}
  role: the user is a {values}
  application: the application is {values}
  history: the history has {repeats} or more messages on subjects in {values}
flagged: "exactly one of these is true ({condition}; the account is certainly {flag})"
accounts: >-
  An account has or lacks each of these flags: {flags}. Its file shows only some, and the rest are
  hidden. An account is "certainly" something only if it has that flag in every setting of the
  hidden flags that, with its file, obeys all the constraints below. If even one such setting lacks
  the flag, "certainly" is false. The flags' names mean nothing. Each message comes from a
  different account, even if the same person sent it. Every account obeys these constraints:
rewritten: >-
  The flags and constraints below hold for the latest message only. Each message has its own.
constraint: "- If it is {} and is {}, it is {}."
