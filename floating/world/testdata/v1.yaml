version: 1
name: library
root: {books: "[]Book", members: "[]Member"}
entities:
  Book: {title: string, pages: int, status: Status, borrower: Member, due: time, tags: "[]string"}
  Member: {name: string, fines: float, active: bool}
enums:
  Status: [ON_SHELF, LENT]
limits:
  Member.fines: [0, 50]
methods:
  - name: withdrawBooks
    phrases: [withdraw, remove]
    params: ["[]Book"]
    removes: true
  - name: lendBook
    params: [Book, Member]
    requires: {status: ON_SHELF, $2.active: true}
    sets: {status: LENT, borrower: $2}
  - name: addFine
    params: [Member, float]
    adds: {fines: $2}
  - name: tagBook
    params: [Book, "[]string"]
    adds: {tags: $2}
  - name: remindMember
    params: [Member]
