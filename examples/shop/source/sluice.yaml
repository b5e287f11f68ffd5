# Only lends its embedded Postgres to ../demo, as the shop's database.
name: store
datasets: {}
