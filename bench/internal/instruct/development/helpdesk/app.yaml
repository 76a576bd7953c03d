name: helpdesk
root: {tickets: "[]Ticket", agents: "[]Agent", customers: "[]Customer"}
entities:
  Ticket: {code: string, subject: string, priority: Priority, state: TicketState, assignee: Agent, customer: Customer, openedAt: time, estimateHours: int}
  Agent: {name: string, team: string}
  Customer: {company: string, plan: Plan, credit: float, suspended: bool}
enums:
  Priority: [LOW, MEDIUM, HIGH, URGENT]
  TicketState: [OPEN, IN_PROGRESS, CLOSED]
  Plan: [FREE, PRO, ENTERPRISE]
methods:
  - {name: closeTickets, phrases: [close, resolve], params: ["[]Ticket"]}
  - {name: reopenTicket, phrases: [reopen], params: [Ticket]}
  - {name: deleteTickets, phrases: [delete], params: ["[]Ticket"]}
  - {name: assignTickets, phrases: [assign, hand over], params: ["[]Ticket", Agent]}
  - {name: setPriority, phrases: [set priority, prioritise], params: ["[]Ticket", Priority]}
  - {name: setEstimate, phrases: [estimate], params: [Ticket, int]}
  - {name: changePlan, phrases: [upgrade, downgrade, switch plan], params: [Customer, Plan]}
  - {name: addCredit, phrases: [credit, top up], params: [Customer, float]}
  - {name: suspendCustomer, phrases: [suspend], params: [Customer]}
  - {name: addNote, phrases: [add a note, comment], params: [Ticket, string]}
