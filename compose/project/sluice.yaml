# A made-up shop. traffic.sh sends its orders.
name: shop
datasets:
  products:
    mode: replace
    mutation_key: sku
    columns: {sku: integer, name: text, price: "numeric(8,2)"}
    deliveries:
      - {file: products.csv, period: initial}
  orders:
    mode: mutation
    mutation_key: id
    columns: {id: bigint, sku: integer, quantity: {type: integer, min: 1}}
    expect_every: 5 minutes
