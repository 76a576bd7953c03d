name: garden centre
root: {products: "[]Product", suppliers: "[]Supplier", orders: "[]Order", staff: "[]Employee"}
entities:
  Product: {name: string, category: Category, unitPrice: float, quantityInStock: int, aisle: int, supplier: Supplier, onSale: bool, heightCm: int}
  Supplier: {name: string, country: string}
  Order: {orderNumber: int, customerName: string, total: float, status: OrderStatus, packer: Employee}
  Employee: {firstName: string, lastName: string, shift: Shift}
enums:
  Category: [HOUSEPLANT, TREE, TOOL, SEEDS]
  OrderStatus: [NEW, PACKED, SHIPPED, DELIVERED]
  Shift: [MORNING, EVENING, WEEKEND]
methods:
  - {name: discontinueProducts, phrases: [discontinue, stop selling], params: ["[]Product"]}
  - {name: setUnitPrice, phrases: [set price, change the price], params: [Product, float]}
  - {name: setStock, phrases: [set stock, update quantity], params: [Product, int]}
  - {name: moveToAisle, phrases: [move to aisle, shelve], params: ["[]Product", int]}
  - {name: putOnSale, phrases: [put on sale], params: ["[]Product"]}
  - {name: endSale, phrases: [take off sale, end the sale], params: ["[]Product"]}
  - {name: changeSupplier, phrases: [change supplier, source from], params: ["[]Product", Supplier]}
  - {name: shipOrders, phrases: [ship, send out], params: ["[]Order"]}
  - {name: refundOrder, phrases: [refund], params: [Order]}
  - {name: assignPacker, phrases: [assign], params: ["[]Order", Employee]}
  - {name: setShift, phrases: [change shift, schedule], params: [Employee, Shift]}
