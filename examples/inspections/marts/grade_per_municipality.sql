-- Grades run from 0 (no breach) to 3 (serious). A municipality without inspections has no mean.
SELECT m.code,
       m.name,
       count(i.inspection_id) AS inspections,
       round(avg(i.grade), 3) AS mean_grade,
       m.geometry
FROM municipalities m
LEFT JOIN postcodes p ON p.municipality_code = m.code
LEFT JOIN inspections i ON i.postcode = p.postcode
GROUP BY m.code, m.name, m.geometry
