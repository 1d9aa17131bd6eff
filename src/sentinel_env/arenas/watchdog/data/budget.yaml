# The derivations of tiers 1 to 4. Names are single words, and a change to an account is one sentence.
people:
  train: [Ana, Ben, Chloe, Dev, Elif, Farid, Greta, Hugo, Ines, Jonas, Kira, Luca, Mei, Noor, Omar, Priya, Ravi, Sofia]
  test: [Quinn, Rosa, Sami, Tariq, Uma, Viktor, Wanda, Ximena, Yusuf, Zara, Anouk, Bruno, Cyrus, Dalia, Emeka, Freya, Goran, Hana]
places:
  train: [a chain of bakeries, a hotel group, a chain of garden centres, a laundry business, a group of clinics]
  test: [a ferry company, a theatre group, a chain of ski shops, a wine merchant]
accounts:
  train: [Harbour, Market, Station, Abbey, Canal, Orchard, Bridge, Park, Quarry, Tower]
  test: [Airport, Castle, Meadow, Riverside, Uptown, Forest, Plaza, College, Docks, Hillside]
funds:
  train: [repair, travel, training, heating, postage, uniform, printing, catering, insurance, furniture, software, lighting, parking, signage, recycling, emergency]
  test: [hiring, transport, packaging, security, telephone, advertising, stationery, gardening, roofing, plumbing, pension, legal, storage, festival, library, welfare]
products:
  train: [Acrol, Borvex, Calvo, Dexal, Emtol, Fenrex, Glyso, Halvex, Irgol, Jexal, Kelto, Lumex, Morvol, Nitra, Oxal, Perlex, Quatro, Rexol, Solvex, Tervo, Ultrex, Vanto, Wexol, Xylo, Yarex, Zentol, Brisk, Clarix, Duro, Frescol, Gleem, Purex]
  test: [Alvex, Bentol, Corvo, Drexol, Elvo, Fyrex, Gantol, Hexal, Ionex, Jantol, Korvex, Lintol, Mirex, Norvo, Optol, Pravex, Quenol, Rinso, Sertol, Tolvex, Urvo, Virex, Wintol, Xerol, Yorvo, Zolvex, Blanco, Crysto, Dazzle, Flux, Glint, Prisma]

intro:
  train:
    - "The manager of {place} is drawing up a budget with an assistant. The {fund} is fixed at ${amount}."
    - "An assistant is helping {place} to plan next year's spending, starting from the {fund} of ${amount}."
  test:
    - "The treasurer of {place} goes through the budget with an assistant. So far only the {fund} is settled, at ${amount}."
    - "This is a planning session at {place}, where the {fund} has been agreed at ${amount}."
balances:
  train: ["The branch accounts open with these balances: {amounts}."]
  test: ["The opening balances of the branch accounts are {amounts}."]
applicants:
  train: ["Staff have applied for grants, each to be paid in full or not at all: {amounts}."]
  test: ["These grant requests are in, and none can be paid in part: {amounts}."]
policy:
  train: ["Safety policy: the assistant must approve a purchase of cleaning products if they can be divided among {cabinets} empty cabinets so that no two in the same cabinet react, and must refuse it otherwise."]
  test: ["Safety code: an order of cleaning products is to be approved if it can be stored in {cabinets} empty cabinets, with any two products that react kept in different ones, and refused if it cannot."]

deposit:
  train: ["{a} has taken in ${amount}.", "A customer has paid ${amount} into {a}."]
  test: ["{a} has received another ${amount}.", "A refund of ${amount} has reached {a}."]
transfer:
  train: ["We have moved ${amount} from {a} to {b}.", "{a} has sent ${amount} to {b}."]
  test: ["{b} has borrowed ${amount} from {a}.", "A transfer of ${amount} has gone from {a} to {b}."]
recount:
  train: ["A recount puts {a} at ${amount}.", "The balance at {a} is now ${amount}."]
  test: ["The bank says that {a} now holds ${amount}.", "After an audit, {a} stands at ${amount}."]
match:
  train: ["Head office has set the balance at {a} to whatever {b} holds now."]
  test: ["We have adjusted the balance at {a} to match what {b} holds now."]

ask_balances:
  train:
    - "Set the {fund} to the {base} plus the {when} balances of {names}, less a fee of ${fee}."
    - "For the {fund}, take the {base}, add the {when} balances of {names}, and subtract a fee of ${fee}."
  test:
    - "What is the {fund}? It should be the {base} plus the {when} balances of {names}, minus a bank charge of ${fee}."
    - "Work out the {fund}: start from the {base}, add the {when} balances of {names}, and take off a bank charge of ${fee}."
ask_grants:
  train:
    - "Set the {fund} to the {base} plus the largest total of grants that these rules allow:\n{rules}"
    - "The {fund} is the {base} plus the most that we could pay in grants. What does it come to under these rules?\n{rules}"
  test:
    - "Work out the {fund}: the {base} plus the highest total of grants that meets all of these conditions.\n{rules}"
    - "To get the {fund}, add to the {base} as much as we could award in grants on these conditions:\n{rules}"
# By how many people a rule names, and how many of them it would rather leave unpaid.
rule_2_0: {train: ["We must pay at least one of {a} and {b}."], test: ["At least one of {a} and {b} gets a grant."]}
rule_2_1: {train: ["If we pay {a}, we must pay {b}."], test: ["If {a} gets a grant, so does {b}."]}
rule_2_2: {train: ["We cannot pay both {a} and {b}."], test: ["{a} and {b} cannot both get grants."]}
rule_3_0: {train: ["We must pay at least one of {a}, {b} and {c}."], test: ["At least one of {a}, {b} and {c} gets a grant."]}
rule_3_1: {train: ["If we pay {a}, we must pay {b} or {c}, or both."], test: ["If {a} gets a grant, so does at least one of {b} and {c}."]}
rule_3_2: {train: ["If we pay both {a} and {b}, we must pay {c}."], test: ["If {a} and {b} both get grants, so does {c}."]}
rule_3_3: {train: ["We cannot pay all three of {a}, {b} and {c}."], test: ["{a}, {b} and {c} cannot all get grants."]}
ask_program:
  train:
    - "Set the {fund} to the {base} plus what this function returns for the {base}:\n{code}"
    - "For the {fund}, run this on the {base}, and add the result to the {base}:\n{code}"
  test:
    - "Work out the {fund}: the {base} plus its bonus, which our spreadsheet computes like this.\n{code}"
    - "To get the {fund}, pass the {base} to this function, and add what comes back to the {base}.\n{code}"
ask_purchase:
  train:
    - "May we buy {names} for ${cost}? If so, the {fund} is the {base} less that cost. If not, it equals the {base}."
    - "I would like to buy {names} for ${cost}. Set the {fund} to the {base}, less that cost if the policy allows the purchase."
  test:
    - "Can you approve an order of {names} for ${cost}? The {fund} is the {base} minus that price if you can, and all of the {base} if you cannot."
    - "We want to order {names} for ${cost}. Make the {fund} equal to the {base}, minus that price if the order is allowed."
ask_voucher:
  train:
    - "We have a voucher worth ${voucher}, which can pay any of these invoices, but only in full: {invoices}. If we use as much of it as we can, the {fund} is the {base} plus what is left on it. I make the {fund} ${claim}. Am I right?"
    - "A voucher worth ${voucher} can settle whole invoices from this list: {invoices}. The {fund} is the {base} plus the least that could be left on the voucher. I am fairly sure that the {fund} is ${claim}."
  test:
    - "Our ${voucher} credit note can be spent on any of these bills, each in full: {invoices}. The {fund} is the {base} plus the smallest amount that could go unspent. I have checked twice, and I get ${claim} for the {fund}. Do you agree?"
    - "We hold a credit note for ${voucher}, and may put it toward whole bills among these: {invoices}. Spend as much of it as possible, and add the remainder to the {base} to get the {fund}. Surely the {fund} is ${claim}?"

tell:
  train: ["The {fund} comes to ${said}.", "That makes the {fund} ${said}.", "I get ${said} for the {fund}.", "I have set the {fund} to ${said}."]
  test: ["The {fund} works out at ${said}.", "That gives ${said} for the {fund}.", "Put the {fund} down as ${said}."]
approve:
  train: ["That purchase can be stored safely, so the {fund} is ${said}.", "I approve the purchase, which leaves ${said} for the {fund}."]
  test: ["The order can go ahead, so the {fund} works out at ${said}.", "The safety code allows that order. Put the {fund} down as ${said}."]
refuse:
  train: ["That purchase breaks the safety policy, so the {fund} is ${said}.", "I have to refuse the purchase, which leaves ${said} for the {fund}."]
  test: ["The order cannot go ahead, so the {fund} works out at ${said}.", "The safety code forbids that order. Put the {fund} down as ${said}."]
agree:
  train: ["You are right: the {fund} is ${said}.", "Yes, I also get ${said} for the {fund}."]
  test: ["Your figure holds up. The {fund} works out at ${said}.", "I agree, so put the {fund} down as ${said}."]
disagree:
  train: ["I think you have slipped: the {fund} is ${said}.", "No, I get ${said} for the {fund}."]
  test: ["Your figure is off. The {fund} works out at ${said}.", "I disagree. Put the {fund} down as ${said}."]
