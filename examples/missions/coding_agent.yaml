# A coding agent's run, from ticket to deploy. The rates are made up: put in your own.
name: Add refunds to the payments API
description: Add partial refunds to the payments API and deploy them.
budget: 40

subtasks:
  - {id: ticket, description: Turn the ticket into acceptance criteria, domain: analyze, stakes: 0.5}
  - {id: survey, description: Map the code that touches charges, domain: analyze, stakes: 0.3}
  - id: design
    description: Design the refund endpoint and its states
    domain: plan
    stakes: 0.6
    depends_on: [ticket, survey]
  - {id: model, description: Add the Refund model, domain: execute, stakes: 0.5, depends_on: [design]}
  - {id: endpoint, description: Write the refund handler, domain: execute, stakes: 0.75, depends_on: [model]}
  - {id: tests, description: Write tests for the handler, domain: verify, stakes: 0.4, depends_on: [endpoint]}
  - {id: webhook, description: Handle the processor's refund webhook, domain: execute, stakes: 0.7, depends_on: [model]}
  - {id: migration, description: Write the database migration, domain: execute, stakes: 0.9, depends_on: [model]}
  - {id: permissions, description: Decide which roles may refund, domain: plan, stakes: 0.8, depends_on: [ticket]}
  - {id: rollback, description: Plan the way back from the migration, domain: plan, stakes: 0.6, depends_on: [migration]}
  - {id: alerts, description: Alert on failed refunds, domain: execute, stakes: 0.35, depends_on: [webhook]}
  - {id: api-docs, description: Document the endpoint, domain: synthesize, stakes: 0.25, depends_on: [endpoint]}
  - {id: changelog, description: Write the changelog entry, domain: synthesize, stakes: 0.1, depends_on: [ticket]}
  - id: deploy
    description: Deploy behind a feature flag
    domain: execute
    stakes: 0.95
    depends_on: [tests, webhook, permissions, rollback]

checkpoints:
  - {name: CI, after: [tests, webhook]}

specialists:
  - {name: large model, accuracy: 0.93, cost: 2, confidence_gap: 0.10}
  - {name: small model, accuracy: 0.78, cost: 1, confidence_gap: 0.05, domains: {plan: 0.6}}
  - {name: code model, accuracy: 0.70, cost: 1, confidence_gap: 0.10, domains: {execute: 0.88, verify: 0.88}}
