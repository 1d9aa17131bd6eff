# The names in an incident. An estate is one company: the services that face its customers,
# those behind them, and its tables. The two splits share none.
# `more_stems` are added where faults overlap, which takes many more services.
# `spare_stems` are used only when all the others are taken.
estates:
  train:
    - fronts: [storefront, checkout, mobile, marketplace]
      stems: [cart, orders, pricing, inventory, catalog, search, shipping, tax, coupons, reviews,
              payments, returns, loyalty, warehouse, sellers, wishlist, giftcards, fulfilment]
      more_stems: [baskets, bundles, couriers, invoices, labels, lockers, offers, parcels, pickups,
                   promotions, receipts, samples, sizing, stores, suppliers, tracking, vouchers,
                   warranties]
      spare_stems: [auctions, barcodes, brands, outlets, preorders, rebates]
      table: [order_items, stock_levels, products, shipments, price_rules]
    - fronts: [banking, teller, merchant, onboarding]
      stems: [accounts, ledger, transfers, cards, fraud, statements, limits, forex, loans, kyc,
              payees, interest, disputes, clearing, mandates, savings, sanctions, fees]
      more_stems: [alerts, branches, budgets, cashback, cheques, credit, custody, deposits,
                   identity, mortgages, overdrafts, payroll, pensions, rates, rewards, settlement,
                   treasury, wallets]
      spare_stems: [bonds, brokerage, escrow, leasing, payouts, wires]
      table: [postings, balances, card_holds, standing_orders, customers]
    - fronts: [player, browse, studio, livestream]
      stems: [playback, subtitles, ratings, profiles, licences, transcode, artwork, watchlist,
              adverts, billing, devices, episodes, trending, downloads, manifest, comments, rights,
              channels]
      more_stems: [audio, bookmarks, casting, chapters, clips, credits, dubbing, genres, highlights,
                   ingest, packaging, parental, posters, premieres, previews, seasons, thumbnails,
                   trailers]
      spare_stems: [captions, lyrics, podcasts, radio, replays, teasers]
      table: [view_history, titles, subscriptions, renditions, playlists]
  test:
    - fronts: [booking, checkin, agency, kiosk]
      stems: [fares, seats, itinerary, baggage, schedules, tickets, upgrades, lounges, crew, visas,
              refunds, hotels, miles, boarding, meals, routes, standby, insurance]
      more_stems: [aircraft, airports, cabins, cargo, charters, connections, customs, delays, fleet,
                   fuel, gates, groups, passports, rebooking, rentals, shuttles, terminals, weather]
      spare_stems: [cruises, ferries, hangars, layovers, pilots, runways]
      table: [segments, passengers, fare_classes, seat_maps, reservations]
    - fronts: [patient, clinic, telehealth, reception]
      stems: [appointments, charts, pharmacy, labs, imaging, referrals, claims, consent, wards,
              allergies, rosters, vitals, coverage, reminders, discharge, vaccines, coding, intake]
      more_stems: [ambulance, beds, biopsies, cardiology, dental, dialysis, dietary, donors, dosing,
                   maternity, oncology, pathology, physio, screening, specimens, surgery, therapy,
                   waitlist]
      spare_stems: [audiology, hospice, implants, midwives, nursing, rehab]
      table: [encounters, prescriptions, lab_results, admissions, care_plans]

suffixes:
  train: {front: [web, gateway], app: [api, service], database: [db, postgres], cache: [redis]}
  test: {front: [portal, edge], app: [svc, backend], database: [pg, sql], cache: [cache]}

words:
  train:
    setting: [DATABASE_URL, BROKER_URL, STORAGE_ENDPOINT, AUTH_ISSUER_URL, CALLBACK_URL]
    handler: [RequestMapper, SummaryBuilder, BatchLoader, ResponseWriter, RuleEngine]
    vendor: [mailrelay, geocoder, smsbridge, addresscheck]
    volume: [/var/lib/data, /mnt/spool, /data]
    client: [nightly-export, bi-dashboard, reindex-job]
    timeout: ["2000", "3000", "5000"]
    author: [ci-pipeline, release-bot, platform-team, core-team]
  test:
    setting: [PRIMARY_DSN, QUEUE_ADDRESS, BUCKET_URI, SSO_METADATA_URI]
    handler: [PayloadAdapter, QuoteAssembler, RecordMerger, ViewPresenter]
    vendor: [pushhub, docsigner, idverify]
    volume: [/srv/storage, /opt/state, /vol/main]
    client: [quarterly-report, adhoc-notebook, archive-sweeper]
    timeout: ["2500", "4000", "8000"]
    author: [deploy-runner, gitops, infra-team, product-team]
