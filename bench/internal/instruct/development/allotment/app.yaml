name: allotment
root: {beds: "[]Bed", plants: "[]Planting", tasks: "[]Chore", gardeners: "[]Gardener"}
entities:
  Bed: {name: string, areaSqm: float, sun: Sun, covered: bool, owner: Gardener}
  Planting: {crop: string, variety: string, bed: Bed, count: int, stage: Stage, daysToHarvest: int, organic: bool}
  Chore: {title: string, priority: int, assignee: Gardener, completed: bool}
  Gardener: {name: string}
enums:
  Sun: [FULL_SUN, PARTIAL_SHADE, SHADE]
  Stage: [SEEDLING, GROWING, READY]
methods:
  - {name: waterBeds, phrases: [water, irrigate], params: ["[]Bed"]}
  - {name: coverBeds, phrases: [cover, net], params: ["[]Bed"]}
  - {name: uncoverBeds, phrases: [uncover], params: ["[]Bed"]}
  - {name: harvest, phrases: [harvest, pick], params: ["[]Planting"]}
  - {name: pullUp, phrases: [pull up, dig out, remove], params: ["[]Planting"]}
  - {name: transplant, phrases: [transplant, move], params: ["[]Planting", Bed]}
  - {name: setCount, phrases: [set count, thin to], params: [Planting, int]}
  - {name: setStage, phrases: [set stage], params: ["[]Planting", Stage]}
  - {name: addChore, phrases: [add chore, remind], params: [string]}
  - {name: finishChores, phrases: [finish, done], params: ["[]Chore"]}
  - {name: assignChore, phrases: [assign], params: [Chore, Gardener]}
  - {name: setChorePriority, phrases: [set priority], params: [Chore, int]}
