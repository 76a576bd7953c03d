name: fitnessStudio
root: {classes: "[]GymClass", members: "[]Member", instructors: "[]Instructor", lockers: "[]Locker"}
entities:
  GymClass: {title: string, day: Weekday, startHour: int, lengthMinutes: int, capacity: int, level: Level, instructor: Instructor, attendees: "[]Member", studio: string}
  Member: {name: string, age: int, plan: MembershipPlan, monthlyFee: float, frozen: bool, visits: int, joined: time}
  Instructor: {name: string, speciality: string}
  Locker: {number: int, holder: Member, broken: bool}
enums:
  Weekday: [MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY]
  Level: [BEGINNER, INTERMEDIATE, ADVANCED]
  MembershipPlan: [BASIC, PREMIUM, STUDENT]
methods:
  - {name: cancelClasses, phrases: [cancel class, call off], params: ["[]GymClass"]}
  - {name: enrolMembers, phrases: [enrol, sign up, book into], params: ["[]Member", GymClass]}
  - {name: dropFromClass, phrases: [drop from, withdraw from], params: ["[]Member", GymClass]}
  - {name: setCapacity, phrases: [set capacity, limit], params: [GymClass, int]}
  - {name: moveClassToDay, phrases: [move to day, reschedule], params: [GymClass, Weekday]}
  - {name: setInstructor, phrases: [change instructor, teach], params: ["[]GymClass", Instructor]}
  - {name: freezeMemberships, phrases: [freeze, pause membership], params: ["[]Member"]}
  - {name: unfreezeMemberships, phrases: [unfreeze, resume], params: ["[]Member"]}
  - {name: setMonthlyFee, phrases: [set fee, charge], params: [Member, float]}
  - {name: changePlan, phrases: [change plan], params: ["[]Member", MembershipPlan]}
  - {name: assignLocker, phrases: [assign locker], params: [Locker, Member]}
  - {name: reportBroken, phrases: [report broken], params: ["[]Locker"]}
