name: expenses
root: {expenses: "[]Expense", people: "[]Person", projects: "[]Project"}
entities:
  Expense: {description: string, amount: float, category: Category, merchant: string, submittedBy: Person, project: Project, status: Status, hasReceipt: bool, date: time}
  Person: {name: string, department: string, manager: Person, spendingLimit: int}
  Project: {name: string, budget: int, archived: bool, lead: Person}
enums:
  Category: [TRAVEL, MEALS, SOFTWARE, OFFICE_SUPPLIES]
  Status: [SUBMITTED, APPROVED, REJECTED, REIMBURSED]
methods:
  - {name: approveExpenses, phrases: [approve, sign off], params: ["[]Expense"]}
  - {name: rejectExpenses, phrases: [reject, decline], params: ["[]Expense"]}
  - {name: reimburse, phrases: [reimburse, pay out], params: ["[]Expense"]}
  - {name: deleteExpense, phrases: [delete], params: [Expense]}
  - {name: correctAmount, phrases: [correct the amount, change amount], params: [Expense, float]}
  - {name: recategorise, phrases: [recategorise, file under], params: ["[]Expense", Category]}
  - {name: chargeToProject, phrases: [charge to, bill to], params: ["[]Expense", Project]}
  - {name: setSpendingLimit, phrases: [set limit], params: [Person, int]}
  - {name: setBudget, phrases: [set budget], params: [Project, int]}
  - {name: archiveProjects, phrases: [archive], params: ["[]Project"]}
  - {name: renameProject, phrases: [rename], params: [Project, string]}
