name: food
time_zone: Europe/Oslo

datasets:
  inspections:
    mode: replace
    mutation_key: inspection_id
    columns:
      inspection_id: text # filled by the field "Inspection ID"
      restaurant: text
      postcode: text
      inspected_on: {type: date, from: Date, format: DDMMYYYY}
      grade: {type: integer, from: Total grade, min: 0, max: 3, required: true}
    deliveries:
      - file: data/inspections.csv

  postcodes:
    mode: replace
    mutation_key: postcode
    columns: {postcode: text, place: text, municipality_code: text}
    read: {header: false, delimiter: "\t", encoding: windows-1252}
    deliveries:
      - file: data/postcodes/{period}.tsv

  municipalities:
    mode: replace
    mutation_key: code
    columns: {code: text, name: text, geometry: geometry}
    deliveries:
      - {file: data/municipalities.geojson, period: initial}
