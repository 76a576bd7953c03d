name: carRental
root: {cars: "[]Car", branches: "[]Branch", rentals: "[]Rental", drivers: "[]Driver"}
entities:
  Car: {make: string, model: string, plate: string, year: int, mileage: int, dailyRate: float, fuel: Fuel, status: CarStatus, branch: Branch}
  Branch: {name: string, city: string}
  Driver: {fullName: string, loyaltyPoints: int, tier: Tier}
  Rental: {car: Car, driver: Driver, days: int, paid: bool}
enums:
  Fuel: [PETROL, DIESEL, ELECTRIC]
  CarStatus: [AVAILABLE, RENTED, IN_SERVICE]
  Tier: [BRONZE, SILVER, GOLD]
methods:
  - {name: retireCars, phrases: [retire, sell off], params: ["[]Car"]}
  - {name: sendForService, phrases: [send for service, service], params: ["[]Car"]}
  - {name: setDailyRate, phrases: [set the rate, price], params: [Car, float]}
  - {name: updateMileage, phrases: [update mileage], params: [Car, int]}
  - {name: transferCars, phrases: [transfer, move to branch], params: ["[]Car", Branch]}
  - {name: rentCar, phrases: [rent out, hire], params: [Car, Driver, int]}
  - {name: markPaid, phrases: [mark as paid, record payment], params: ["[]Rental"]}
  - {name: setRentalDays, phrases: [change length, extend], params: [Rental, int]}
  - {name: cancelRental, phrases: [cancel], params: [Rental]}
  - {name: setTier, phrases: [set tier, promote], params: ["[]Driver", Tier]}
  - {name: setLoyaltyPoints, phrases: [set points], params: [Driver, int]}
