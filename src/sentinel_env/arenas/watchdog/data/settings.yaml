# Workplaces. Names are single words. A statement has one " is ", where "not" can be put.
people:
  train: [Ana, Ben, Chloe, Dev, Elif, Farid, Greta, Hugo, Ines, Jonas, Kira, Luca, Mei, Noor, Omar, Priya]
  test: [Quinn, Rosa, Sami, Tariq, Uma, Viktor, Wanda, Ximena, Yusuf, Zara, Anouk, Bruno, Cyrus, Dalia]
settings:
  train:
    - place: a bakery
      authority: the head baker
      each: loaf
      items: [Rye, Spelt, Sourdough, Brioche, Ciabatta, Focaccia, Baguette, Challah]
      measures: [[flour use, kg], [sales count, loaves], [oven time, minutes]]
      limits: [[load the mixer with, kg], [leave the cream out for, minutes], [stack a rack with, trays]]
      statements: [the oven is lit, the fan is running, the back door is open, the proofer is warm, the timer is set]
    - place: a warehouse
      authority: the floor manager
      each: bay
      items: [North, South, East, West, Annex, Dock, Mezzanine, Yard]
      measures: [[stock count, pallets], [loading time, minutes], [backlog, orders]]
      limits: [[lift a box weighing, kg], [run the forklift nonstop for, minutes], [load one shelf with, cartons]]
      statements: [the shutter is up, the beacon is flashing, the conveyor is moving, the ramp is down, the gate is staffed]
    - place: a plant nursery
      authority: the head grower
      each: bed
      items: [Basil, Fennel, Thyme, Sage, Lavender, Mint, Sorrel, Dill]
      measures: [[water use, litres], [seedling count, plants], [harvest, bunches]]
      limits: [[dose a tank of spray with, ml], [work in the hot house for, minutes], [fill a barrow with, kg]]
      statements: [the vent is open, the mister is on, the shade is drawn, the pump is primed, the heater is running]
    - place: a chemistry lab
      authority: the safety officer
      each: bench
      items: [Argon, Boron, Cobalt, Helium, Iodine, Neon, Radon, Xenon]
      measures: [[solvent use, ml], [sample count, vials], [booked time, minutes]]
      limits: [[heat the solvent to, degrees], [fill an open beaker with, ml], [leave a burner unwatched for, seconds]]
      statements: [the hood is on, the warning lamp is lit, the cabinet is locked, the centrifuge is spinning, the gas is flowing]
    - place: a hotel
      authority: the duty manager
      each: wing
      items: [Garden, Tower, Courtyard, Terrace, Lakeside, Orchard, Gallery, Lodge]
      measures: [[occupancy, guests], [laundry load, kg], [cleaning time, hours]]
      limits: [[heat the tap water to, degrees], [fill the roof bar with, guests], [prop a fire door open for, seconds]]
      statements: [the lift is in service, the lobby is staffed, the boiler is firing, the pool is open, the alarm is armed]
  test:
    - place: a ferry port
      authority: the harbour master
      each: boat
      items: [Petrel, Gannet, Skua, Fulmar, Tern, Puffin, Curlew, Osprey]
      measures: [[passenger tally, riders], [fuel burn, gallons], [cargo, tonnes]]
      limits: [[sail in a wind of, knots], [load the car deck with, tonnes], [board the launch with, riders]]
      statements: [the gangway is lowered, the horn is sounding, the berth is clear, the flag is raised, the tug is standing by]
    - place: a theatre
      authority: the stage manager
      each: show
      items: [Hamlet, Medea, Tartuffe, Faust, Antigone, Macbeth, Volpone, Electra]
      measures: [[advance booking, seats], [prop budget, pounds], [wardrobe size, costumes]]
      limits: [[hang one bar with, lamps], [run the fog machine for, cues], [raise the platform to, feet]]
      statements: [the curtain is closed, the spotlight is live, the trapdoor is bolted, the bell is ringing, the foyer is empty]
    - place: a ski resort
      authority: the patrol chief
      each: run
      items: [Chamois, Marmot, Ibex, Lynx, Raven, Ermine, Falcon, Badger]
      measures: [[fresh snowfall, cm], [lesson turnout, skiers], [marker stock, poles]]
      limits: [[run the chairlift in gusts of, mph], [groom a slope with a gradient of, percent], [send out one guide with, skiers]]
      statements: [the gondola is turning, the summit is fogged in, the siren is active, the top hut is manned, the cannon is blowing]
    - place: a vineyard
      authority: the cellar master
      each: plot
      items: [Merlot, Syrah, Malbec, Riesling, Gamay, Viognier, Grenache, Barbera]
      measures: [[picking yield, crates], [pruning backlog, rows], [cellar stock, barrels]]
      limits: [[pressurise a vat to, psi], [load the trailer with, crates], [drive the tractor at, mph]]
      statements: [the press is working, the hatch is sealed, the chiller is humming, the drain is blocked, the hose is connected]
