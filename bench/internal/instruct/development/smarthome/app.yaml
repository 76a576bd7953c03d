name: smart home
root: {lights: "[]Light", fans: "[]Fan", doors: "[]Door", thermostats: "[]Thermostat", rooms: "[]Room"}
entities:
  Room: {name: string, floor: int}
  Light: {name: string, room: Room, isOn: bool, brightness: int, color: Color}
  Fan: {room: Room, running: bool}
  Door: {name: string, open: bool, locked: bool}
  Thermostat: {room: Room, targetTemperature: float}
enums:
  Color: [WHITE, WARM_WHITE, RED, BLUE]
limits:
  Light.brightness: [0, 100]
methods:
  - {name: turnOnLights, phrases: [turn on], params: ["[]Light"], sets: {isOn: true}}
  - {name: turnOffLights, phrases: [turn off], params: ["[]Light"], sets: {isOn: false}}
  - {name: setBrightness, phrases: [dim, brighten], params: ["[]Light", int], sets: {brightness: $2}}
  - {name: setColor, params: ["[]Light", Color], sets: {color: $2}}
  - {name: startFans, phrases: [start], params: ["[]Fan"], sets: {running: true}}
  - {name: stopFans, phrases: [stop], params: ["[]Fan"], sets: {running: false}}
  - {name: openDoor, phrases: [open], params: [Door], requires: {locked: false}, sets: {open: true}}
  - {name: closeDoor, phrases: [close], params: [Door], sets: {open: false}}
  - {name: setLocked, phrases: [lock, unlock], params: [Door, bool], sets: {locked: $2}}
  - {name: setTemperature, phrases: [heat], params: [Thermostat, float], sets: {targetTemperature: $2}}
