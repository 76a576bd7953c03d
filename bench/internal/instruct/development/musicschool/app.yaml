name: musicSchool
root: {students: "[]Student", teachers: "[]Teacher", lessons: "[]Lesson", instruments: "[]Instrument"}
entities:
  Student: {name: string, grade: int, balanceDue: float, teacher: Teacher, active: bool}
  Teacher: {name: string, instrument: string, ratePerHour: int}
  Lesson: {student: Student, room: string, start: time, minutes: int, status: LessonStatus}
  Instrument: {name: string, family: Family, value: int, loanedTo: Student, needsRepair: bool}
enums:
  LessonStatus: [SCHEDULED, ATTENDED, MISSED]
  Family: [STRINGS, BRASS, WOODWIND]
methods:
  - {name: cancelLessons, phrases: [cancel], params: ["[]Lesson"]}
  - {name: markAttended, phrases: [mark attended, came], params: ["[]Lesson"]}
  - {name: markMissed, phrases: [mark missed, no-show], params: ["[]Lesson"]}
  - {name: changeRoom, phrases: [move to room], params: ["[]Lesson", string]}
  - {name: setLessonLength, phrases: [set length, make longer, make shorter], params: [Lesson, int]}
  - {name: switchTeacher, phrases: [switch teacher, reassign], params: ["[]Student", Teacher]}
  - {name: setGrade, phrases: [set grade, move up], params: [Student, int]}
  - {name: setTeacherRate, phrases: [set rate, pay], params: [Teacher, int]}
  - {name: lendInstrument, phrases: [lend, loan out], params: [Instrument, Student]}
  - {name: returnInstruments, phrases: [return, take back], params: ["[]Instrument"]}
  - {name: flagForRepair, phrases: [flag for repair, send for repair], params: ["[]Instrument"]}
  - {name: deactivateStudents, phrases: [deactivate], params: ["[]Student"]}
