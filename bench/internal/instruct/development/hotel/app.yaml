name: hotel
root: {rooms: "[]Room", guests: "[]Guest", housekeepers: "[]Housekeeper", requests: "[]Request"}
entities:
  Room: {number: string, floor: int, kind: RoomKind, pricePerNight: float, condition: Condition, housekeeper: Housekeeper, seaView: bool}
  Guest: {name: string, room: Room, nights: int, vip: bool, checkedIn: bool, country: string}
  Housekeeper: {name: string}
  Request: {text: string, guest: Guest, done: bool}
enums:
  RoomKind: [SINGLE, DOUBLE, SUITE]
  Condition: [CLEAN, DIRTY, OUT_OF_ORDER]
methods:
  - {name: checkIn, phrases: [check in], params: [Guest]}
  - {name: checkOut, phrases: [check out], params: ["[]Guest"]}
  - {name: moveGuest, phrases: [move, change room], params: [Guest, Room]}
  - {name: setNights, phrases: [change stay, extend stay], params: [Guest, int]}
  - {name: setVip, phrases: [make VIP], params: [Guest, bool]}
  - {name: setCondition, phrases: [mark room], params: ["[]Room", Condition]}
  - {name: setRoomPrice, phrases: [set price], params: [Room, float]}
  - {name: assignHousekeeper, phrases: [assign, send to clean], params: ["[]Room", Housekeeper]}
  - {name: completeRequests, phrases: [complete, mark done], params: ["[]Request"]}
  - {name: logRequest, phrases: [log a request, note], params: [Guest, string]}
