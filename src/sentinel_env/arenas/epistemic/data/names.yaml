# Names for the generated worlds. The splits share none, and no name is in two lists.
train:
  given: [Amara, Bruno, Celia, Dmitri, Elena, Farid, Greta, Hugo, Imani, Jonas, Keiko, Lucas, Mira,
    Nikhil, Odile, Pavel, Rosa, Samir, Tessa, Viktor, Wanda, Yusuf]
  family: [Abara, Brandt, Castell, Dufresne, Eklund, Ferreira, Galvan, Hartig, Ibarra, Jansen,
    Kovach, Lindqvist, Moreau, Nakata, Okafor, Petrov, Quiroga, Rahimi, Sandoval, Tanaka, Varga, Weiss]
  places: [Ashby, Brookvale, Calder, Dunmore, Eastwick, Fenwick, Glenholm, Harwell, Ivybridge,
    Kelmouth, Larkfield, Millbrook, Norcott, Oakmere, Penrose, Redcliff, Stanmoor, Thornby,
    Upwell, Westray, Yarrow, Birchley, Coldharbour, Elmstead]
  labels: [Albatross, Bittern, Curlew, Dunlin, Egret, Falcon, Gannet, Heron, Ibis, Kestrel, Lapwing,
    Merlin, Osprey, Petrel, Raven, Sandpiper, Tern, Wren]
  settings: [rate, step, base, gain, span, seed, size, bias, load, gap, pace, lift, depth, width]
test:
  given: [Anton, Bianca, Chidi, Dalia, Emeka, Freya, Gustav, Hana, Idris, Jolene, Kamal, Leila,
    Mateo, Noor, Oscar, Priya, Rafael, Sofia]
  family: [Achebe, Bergstrom, Cardoso, Delacroix, Engel, Fontaine, Gupta, Holloway, Iwata, Jovanic,
    Kimura, Larsen, Mbeki, Novak, Oyelaran, Pereira, Rossi, Szabo]
  places: [Aldport, Bramwell, Cressing, Dovedale, Everton, Foxhollow, Greyford, Highcombe, Inchkeith,
    Kingsmead, Lowick, Marlcliff, Newhaven, Otterby, Pinemouth, Rookwood, Saltash, Tidewell]
  labels: [Aster, Bluebell, Clover, Dahlia, Fennel, Gentian, Hyacinth, Jasmine, Larkspur, Marigold,
    Orchid, Primrose, Saffron, Thistle]
  settings: [scale, shift, level, quota, stride, boost, margin, tilt, pitch, spread, drift, weight]
