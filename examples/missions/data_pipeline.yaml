# A month's revenue report. It gives no specialists, so they are drawn anew in each episode.
name: Monthly revenue report
description: Build the monthly revenue report from three sources and send it to the board.

subtasks:
  - {id: orders, description: Extract the month's orders, domain: execute, stakes: 0.5}
  - {id: billing, description: Extract invoices from the billing system, domain: execute, stakes: 0.5}
  - {id: rates, description: Fetch the month-end exchange rates, domain: execute, stakes: 0.4}
  - {id: dedupe, description: Remove repeated and test orders, domain: analyze, stakes: 0.45, depends_on: [orders]}
  - {id: match, description: Match invoices to orders, domain: analyze, stakes: 0.6, depends_on: [dedupe, billing]}
  - {id: convert, description: Convert amounts to euros, domain: execute, stakes: 0.7, depends_on: [match, rates]}
  - {id: policy, description: Set the rules for deferred revenue, domain: plan, stakes: 0.75}
  - {id: recognise, description: Work out recognised revenue, domain: analyze, stakes: 0.85, depends_on: [convert, policy]}
  - {id: reconcile, description: Reconcile with the bank statement, domain: verify, stakes: 0.7, depends_on: [convert]}
  - {id: churn, description: Compute churn by cohort, domain: analyze, stakes: 0.4, depends_on: [dedupe]}
  - {id: forecast, description: Update next quarter's forecast, domain: plan, stakes: 0.55, depends_on: [recognise, churn]}
  - {id: charts, description: Draw the charts, domain: synthesize, stakes: 0.2, depends_on: [recognise]}
  - {id: dashboard, description: Refresh the sales dashboard, domain: execute, stakes: 0.3, depends_on: [match]}
  - {id: board-pack, description: Write the board summary, domain: synthesize, stakes: 0.9, depends_on: [forecast, charts, reconcile]}

checkpoints:
  - {name: row counts, after: match}
  - {name: totals agree with the bank, after: reconcile}
