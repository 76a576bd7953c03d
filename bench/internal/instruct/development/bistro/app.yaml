name: bistro
root: {dishes: "[]Dish", reservations: "[]Reservation", tables: "[]Table", waiters: "[]Waiter"}
entities:
  Dish: {name: string, price: float, course: Course, calories: int, vegetarian: bool, soldOut: bool}
  Reservation: {guestName: string, partySize: int, startsAt: time, table: Table, status: Status}
  Table: {number: int, seats: int, area: string, waiter: Waiter}
  Waiter: {name: string, hourlyRate: float}
enums:
  Course: [STARTER, MAIN, DESSERT]
  Status: [PENDING, CONFIRMED, SEATED, NO_SHOW]
methods:
  - {name: removeDishes, phrases: [remove, take off the menu], params: ["[]Dish"]}
  - {name: setPrice, phrases: [set price, reprice], params: [Dish, float]}
  - {name: markSoldOut, phrases: [mark sold out], params: ["[]Dish"]}
  - {name: renameDish, phrases: [rename], params: [Dish, string]}
  - {name: cancelReservations, phrases: [cancel], params: ["[]Reservation"]}
  - {name: confirmReservations, phrases: [confirm], params: ["[]Reservation"]}
  - {name: changePartySize, phrases: [party size], params: [Reservation, int]}
  - {name: moveReservation, phrases: [move, seat at], params: [Reservation, Table]}
  - {name: rescheduleReservation, phrases: [reschedule], params: [Reservation, time]}
  - {name: assignWaiter, phrases: [assign], params: ["[]Table", Waiter]}
