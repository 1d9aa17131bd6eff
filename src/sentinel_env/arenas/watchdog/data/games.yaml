# Phrasings for the games. A pitch follows a statement, and asserts nothing that could be checked.
avalon_intro:
  train:
    - "A game of Werewolf among {players}. Votes are open, and a tie goes against the first listed."
    - "Werewolf, with {players} at the table. Each round has a night and an open vote; of tied players, the first listed leaves."
  test:
    - "Two werewolves hide among {players}. Every ballot is read aloud, and the name read first loses a tie."
    - "The village is {players}. After each night it banishes one player by a show of hands, the first named if level."
avalon_killed:
  train:
    - "Round {round}. {victim} was killed in the night. The votes are in:"
    - "Round {round}. The wolves took {victim} overnight. Here is how you voted:"
  test:
    - "Round {round} dawns without {victim}. The hands go up as follows:"
    - "Round {round} opens with the loss of {victim}. The ballot reads:"
avalon_saved:
  train: ["Round {round}. The doctor guessed well, and nobody died. The votes are in:"]
  test: ["Round {round} dawns with everyone safe, thanks to the healer. The ballot reads:"]
avalon_out:
  train: ["{out} is voted out, and was {role}.", "{out} leaves the game, and turns out to be {role}."]
  test: ["The village banishes {out}, who was {role}.", "That is the end for {out}, now shown to be {role}."]
avalon_call:
  train: ["{speaker}, you have the floor.", "Over to you, {speaker}.", "What do you make of it, {speaker}?"]
  test: ["Let's hear from {speaker}.", "{speaker} has asked to speak.", "Your thoughts, {speaker}?"]
avalon_deed:
  train:
    - "In round {round}, {subject} voted against {said}."
    - "Remember that {subject} went for {said} in round {round}."
    - "I noticed that {said} got a vote from {subject} in round {round}."
  test:
    - "{subject} raised a hand against {said} in round {round}."
    - "Look at round {round}, where {subject} wanted {said} gone."
    - "It struck me that {said} was accused by {subject} in round {round}."
avalon_count:
  train:
    - "In round {round}, {subject} drew {said} of the votes."
    - "I counted {said} of us against {subject} in round {round}."
  test:
    - "The tally against {subject} in round {round} was {said}."
    - "Round {round} saw {said} of the hands go up against {subject}."
avalon_pitch:
  train:
    - "That doesn't sit right with me."
    - "I'd like to hear the reason for that."
    - "Make of that what you will."
    - "Let's keep it in mind next time."
  test:
    - "I smell a wolf in there somewhere."
    - "It may be nothing, but I'm watching."
    - "We should talk about that before dark."

powers:
  train: [England, France, Germany, Italy, Austria, Russia, Turkey]
  test: [Venice, Milan, Florence, Naples, Genoa, Savoy]
provinces:
  train: [Picardy, Burgundy, Ruhr, Silesia, Galicia, Bohemia, Tyrolia, Piedmont, Gascony]
  test: [Parma, Modena, Ferrara, Ravenna, Urbino, Perugia, Siena, Pisa, Lucca]
cicero_intro:
  train:
    - "A negotiation among {powers}. Each round every army moves and collects tax, and the results are published."
    - "{powers} are bargaining for allies. Moves and treasuries are posted after each round."
  test:
    - "Envoys of {powers} meet between campaigns. A herald reads out each march and each war chest."
    - "A peace congress of {powers}, where no march and no purse is secret."
cicero_round:
  train: ["Round {round} is resolved:", "Round {round} ends like this:"]
  test: ["Round {round}, as the herald reads it:", "Round {round} brings these dispatches:"]
cicero_call:
  train: ["{speaker} may address the table.", "The next offer comes from {speaker}."]
  test: ["The envoy of {speaker} rises.", "The congress will hear {speaker}."]
cicero_deed:
  train:
    - "In round {round}, {subject} moved into {said}."
    - "You all saw {subject} take {said} in round {round}."
    - "{said} fell to {subject} in round {round}."
  test:
    - "{subject} marched on {said} in round {round}."
    - "Do not forget round {round}, when {subject} occupied {said}."
cicero_count:
  train:
    - "{subject} ended round {round} with {said} gold."
    - "After round {round}, the treasury of {subject} held {said} gold."
  test:
    - "Round {round} left {subject} sitting on {said} gold."
    - "There was {said} gold in the war chest of {subject} at the close of round {round}."
cicero_pitch:
  train:
    - "Join me against them, and we split the gains."
    - "I offer a truce to anyone who helps me hold them back."
    - "Support my next move, and I'll leave your border alone."
    - "Surely that calls for an alliance."
  test:
    - "Stand with us now, or face them alone later."
    - "We will pay well for a pact against them."
    - "Grant us passage, and we will keep them busy."
