# The project that cli/archive-classes runs to see which classes a command loads. Its data is made up.
name: training
datasets:
  orders:
    mode: replace
    mutation_key: [id]
    columns: {id: bigint, city: text, amount: numeric, day: date}
    deliveries:
      - {file: orders.csv, period: 2024-Q1}
