name: animal shelter
root: {animals: "[]Animal", pens: "[]Pen", volunteers: "[]Volunteer"}
entities:
  Animal: {name: string, species: Species, breed: string, age: int, weightKg: float, vaccinated: bool, status: AdoptionStatus, pen: Pen, carer: Volunteer, arrivedOn: time, tags: "[]string"}
  Pen: {label: string, wing: string, capacity: int, clean: bool}
  Volunteer: {name: string, weeklyHours: int, active: bool}
enums:
  Species: [DOG, CAT, RABBIT]
  AdoptionStatus: [AVAILABLE, ON_HOLD, ADOPTED]
methods:
  - {name: vaccinate, phrases: [vaccinate, give shots], params: ["[]Animal"]}
  - {name: setStatus, phrases: [mark, set status], params: ["[]Animal", AdoptionStatus]}
  - {name: moveAnimals, phrases: [move, transfer], params: ["[]Animal", Pen]}
  - {name: assignCarer, phrases: [assign, look after], params: ["[]Animal", Volunteer]}
  - {name: recordWeight, phrases: [weigh, set weight], params: [Animal, float]}
  - {name: cleanPens, phrases: [clean], params: ["[]Pen"]}
  - {name: setWeeklyHours, phrases: [set hours], params: [Volunteer, int]}
  - {name: removeVolunteer, phrases: [remove], params: [Volunteer]}
  - {name: addVolunteer, phrases: [add, sign up], params: [string]}
  - {name: addTags, phrases: [tag], params: [Animal, "[]string"]}
