name: home
root: {lights: "[]Light", fans: "[]Fan", doors: "[]Door", rooms: "[]Room", chores: "[]Chore"}
entities:
  Storey: {name: string}
  Room: {name: string, storey: Storey}
  Light: {name: string, room: Room, isOn: bool, brightness: int}
  Fan: {room: Room, running: bool}
  Door: {name: string, open: bool, locked: bool}
  Chore: {title: string, due: time, fee: float, tags: "[]string"}
limits:
  Light.brightness: [0, 100]
methods:
  - {name: turnOnLights, phrases: [turn on], params: ["[]Light"], sets: {isOn: true}}
  - {name: turnOffLights, phrases: [turn off], params: ["[]Light"], sets: {isOn: false}}
  - {name: setBrightness, params: ["[]Light", int], sets: {brightness: $2}}
  - {name: openDoor, params: [Door], requires: {locked: false}, sets: {open: true}}
  - {name: lockDoor, params: [Door]}
  - {name: cancelChores, params: ["[]Chore"]}
  - {name: rescheduleChore, params: [Chore, time]}
  - {name: setFee, params: ["[]Chore", float]}
  - {name: tagChore, params: [Chore, "[]string"]}
