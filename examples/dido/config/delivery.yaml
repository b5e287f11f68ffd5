DELIVERIES:
  payroll:
    costs:
      delivery_2024-Q1: &quarter
        code_bronbestand: PAYROLL_COSTS
        levering_leveringsdatum: 2024-04-03
        data_file: costs_q1.csv
        data_encoding: CP850
      delivery_2024-Q2:
        <<: *quarter
        levering_leveringsdatum: 2024-07-02
        data_file: costs_q2.csv
      delivery_2024-Q3:
        <<: *quarter
        levering_leveringsdatum: 2024-10-04
        data_file: costs_q3.csv
  register:
    offices:
      delivery_2024-I:
        code_bronbestand: OFFICES
        levering_leveringsdatum: 2024-01-08
        data_file: offices.csv
      delivery_2024-M5:
        code_bronbestand: OFFICES
        levering_leveringsdatum: 2024-06-04
        data_file: mutation_20240108-20240603.csv
        delivery_type:
          mode: mutate
          mutation_key: office_id
          mutation_instructions: [type]
          store_in_database: automatic

HEADERS: {payroll: no, register: yes}
STRIP_SPACE: {payroll: ['*'], register: ['*']}

RENAME_DATA:
  payroll:
    <date>: {"00000000": "99991231", "0": "99991231"}
    <numeric>: {"re": True, "(.*)-": "-\\1"}

LIMITS: {max_rows: 0, max_errors: 1_000}

STATISTICS:
  payroll: {columns: ['*'], max_categories: 5}
