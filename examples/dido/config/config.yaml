# A made-up DiDo project with two suppliers.
ROOT_DIR: root
WORK_DIR: work
HOST: datawarehouse_dev

SERVER_CONFIGS:
  ODL_SERVER_CONFIG: {POSTGRES_PORT: 5432, POSTGRES_DB: dwh, POSTGRES_SCHEMA: datamanagement}
  DATA_SERVER_CONFIG: {POSTGRES_PORT: 5432, POSTGRES_DB: dwh, POSTGRES_SCHEMA: odl}
  FOREIGN_SERVER_CONFIG: {POSTGRES_PORT: 5432, POSTGRES_DB: dwh, POSTGRES_SCHEMA: legacy}

SUPPLIERS:
  payroll:
    costs:
      schema_file: payroll_costs
      index:
        ix_costs_office: {office_id: asc, booked_on: desc}
  register:
    offices:
      schema_file: register_offices

COLUMNS: [kolomnaam, datatype, domein, beschrijving]

DATATYPES: {CHAR: text, NUMC: integer, DATS: date, CURR: numeric}
